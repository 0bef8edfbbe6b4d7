"""Results as Markdown, ready for the docs."""


def print_head(*heads):
    """Start a table whose rows are printed as they are measured."""
    print_row(*heads)
    print_row(*["---"] * len(heads))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_table(heads, rows):
    print_head(*heads)
    for row in rows:
        print_row(*row)
    print(flush=True)
