from goldtower_cli.main import app

if __name__ == "__main__":  # A spawned worker imports this module again.
    app(prog_name="goldtower")
