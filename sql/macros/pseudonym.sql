-- Eighty bits of a keyed SHA-256 hash, in letters only so that it is never taken for a number.
-- With no key, the text itself.
-- build: inline macro(plain, secret)
select if(secret is null, plain, translate(sha256(secret || plain)[:20], '0123456789', 'ghijklmnop'))
