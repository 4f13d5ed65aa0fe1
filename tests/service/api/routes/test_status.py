"""What the server says of itself."""


def test_info_lists_the_defaults_and_the_limits(client):
    info = client.get("/info").json()
    assert (info["device"], info["auth_required"]) == ("cpu", False)
    assert (info["defaults"]["max_present"], info["defaults"]["max_absent"]) == (10, 5)
    assert 1 <= info["defaults"]["beam_width"] <= 120
    assert info["limits"] == {
        "max_body_bytes": 8 * 2**20,
        "max_batch_records": 256,
        "max_record_chars": 1_000_000,
        "max_windows": 16,
        "request_timeout_seconds": 30,
        "max_work_in_flight": 12_000,
        "max_bytes_in_flight": 32 * 2**20,
    }


def test_probes_may_use_head(client):
    response = client.head("/health/live")
    assert (response.status_code, response.content) == (200, b"")
