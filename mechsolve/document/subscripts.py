"""The code counts rows, links and modes from 0, and the page from 1."""


def subscript(*places: int, among: int = 0) -> str:
    """12 for the places 0 and 1; but 1,2 where there are more than nine to choose `among`."""
    numbers = [str(place + 1) for place in places]
    has_tens = among > 9 or any(number[1:] for number in numbers)
    return ("," if has_tens else "").join(numbers)
