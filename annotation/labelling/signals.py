from django.dispatch import Signal

# Sent inside the transaction whenever the assignments or locked answers of some mentions change, so
# that their gold changes with them. Arguments: `project` and `mention_ids`.
evidence_changed = Signal()
