"""Results as Markdown, ready for the docs."""


def print_table(heads, rows):
    for row in [heads, ["---"] * len(heads), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
