"""The errors of a clause, before they are told which clause."""


class Refusal(ValueError):
    """Why something cannot be done, in words that follow "Cannot follow 'the clause': "."""


class AlreadySo(Refusal):
    """No fault where the instruction asks for something else as well."""
