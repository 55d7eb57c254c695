from django.dispatch import Signal

# Sent inside the transaction whenever a project gains, loses or changes gold. Argument: `project`.
gold_changed = Signal()
