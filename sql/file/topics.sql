-- One row per main question, with the finding that answers it. If that one is absent, its subject's first stands in.
-- build: internal table, always
select position, topic, subject, key
from (
    values
        (1, 'Bursts', 'burst', 'burst_share'),
        (2, 'Calling models', 'model', 'best_verdict'),
        (3, 'Why calls come', 'context', 'context_causes'),
        (4, 'Propagation', 'propagation', 'relay_verdict'),
        (5, 'Alerts', 'alert', 'alert_verdict'),
        (6, 'Contacts', 'network', 'contacts'),
        (7, 'Churn', 'churn', 'churn_verdict')
) as topics(position, topic, subject, key)
