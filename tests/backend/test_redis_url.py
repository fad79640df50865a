from goldtower_backend.redis.servers import StandaloneServer


def test_pool_options_in_the_url_are_ignored_for_a_single_connection():
    server = StandaloneServer("redis://127.0.0.1/2?max_connections=8&timeout=5")
    assert server.create_connection(("127.0.0.1", 6379)).db == 2
