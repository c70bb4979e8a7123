"""The `context` model: the rate of a person's next call, as a product of terms."""

FUNCTIONS = {
    "personal": ["fit_context"],
    "shared": ["credit_context_terms", "context_rate_ratios", "fit_context_terms"],
}
