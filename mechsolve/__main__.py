from mechsolve.cli import app

app(prog_name="mechsolve")
