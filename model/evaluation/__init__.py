"""The field's metrics, under its two protocols."""
