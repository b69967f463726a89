"""What rests on private parts of numba. If those change, all still works, more slowly."""
