"""What every transport calls: authentication, request parsing, errors and the handlers."""
