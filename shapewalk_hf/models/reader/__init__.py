"""The small transformer that reads a clause's subject, attribute and direction from frozen token features."""
