"""The exports of reference managers and citation databases."""
