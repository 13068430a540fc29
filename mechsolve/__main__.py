from mechsolve.cli import app

# Where workers are spawned and not forked, each imports this module again.
if __name__ == "__main__":
    app(prog_name="mechsolve")
