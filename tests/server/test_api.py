import json
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from fastapi.testclient import TestClient

from seamline.models.scorer import Scorer
from seamline.server.app import create_app
from seamline.server.limits import MAX_JSON_BYTES, MAX_REQUESTS, MAX_TEXT_CHARACTERS
from seamline.server.service import Service
from tests.texts import BEES

JSON = {"Content-Type": "application/json"}


def test_twenty_clients_get_the_commands_records(http, command, tmp_path):
    texts = [BEES, "  Café 🐝 opens. Soon.\r\n\r\nIt doesn’t  close.", "", "Bees make honey."]
    rows = [{"id": f"00{i}", "text": text} for i, text in enumerate(texts)]
    table = tmp_path / "texts.jsonl"
    table.write_text("".join(json.dumps(row) + "\n" for row in rows))
    records = list(map(json.loads, command("check", table, "--json").stdout.splitlines()))
    with ThreadPoolExecutor(20) as clients:
        answers = list(clients.map(lambda row: http.post("api/check", json=row).json(), rows * 5))
    assert answers == records * 5
    assert [answer["status"] for answer in answers[2:4]] == ["empty", "too_short"]


def test_moves_come_only_on_request_and_the_schema_describes_the_record(http):
    plain = http.post("api/check", json={"text": BEES}).json()
    full = http.post("api/check", json={"text": BEES, "moves": True}).json()
    assert full.keys() - plain.keys() == {"moves"}
    schema = http.get("openapi.json").json()
    assert schema["paths"].keys() == {"/api/check", "/api/score", "/api/health"}
    assert schema["components"]["schemas"]["CheckRecord"]["properties"].keys() == full.keys()


def test_score_gives_the_scorers_record(http, model):
    answer = http.post("api/score", json={"text": BEES, "id": "a", "per": "hives"}).json()
    assert answer == Scorer.load(model).assess_one(BEES, per="hives", id="a").to_dict()
    assert answer["prediction"] == 10
    schemas = http.get("openapi.json").json()["components"]["schemas"]
    assert schemas["ScoreRecord"]["properties"].keys() == answer.keys()
    assert http.get("api/health").json()["model"] == answer["signature"]
    assert http.post("api/score", json={"text": BEES, "context": BEES}).status_code == 422


def test_score_without_a_model_says_how_to_get_one():
    client = TestClient(create_app(), "http://localhost")
    response = client.post("/api/score", json={"text": BEES})
    assert response.status_code == 404
    assert "--model" in response.json()["detail"]


def test_a_model_of_pairs_needs_its_context():
    rows = [(BEES, "Honey sells. " * (1 + 5 * (i % 2)) + f"Year {i}.") for i in range(20)]
    scorer = Scorer("length").fit(rows, [i % 2 for i in range(20)])
    client = TestClient(create_app(Service(scorer=scorer)), "http://localhost")
    assert client.post("/api/score", json={"text": BEES}).status_code == 422
    answer = client.post("/api/score", json={"context": BEES, "text": rows[1][1]}).json()
    assert answer["prediction"] == 1


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b'{"text": "Bees', "not valid JSON"),
        (b"", "Send an object"),
        (b'["Bees."]', "Send an object"),
        (b'{"txet": "Bees."}', "text: Field required"),
        (b'{"text": NaN}', "text: Input should be a valid string"),
        (b'{"text": "\\ud83d"}', "text: Input should be a valid string"),
        (b'{"text": "Bees.", "\\ud83d": 1}', "valid string|Send an object"),
        (b'{"text": "Bees.", "moves": "no"}', "moves: "),
        (b'{"text": "Bees.", "language": "not one"}', "language"),
        (b'{"text": "caf\xe9"}', "UTF-8"),
        (b"[" * 5000, "JSON"),
    ],
    ids=range(11),
)
def test_a_malformed_request_gets_422_and_a_reason(http, body, reason):
    response = http.post("api/check", content=body, headers=JSON)
    assert response.status_code == 422
    assert any(words in response.json()["detail"] for words in reason.split("|"))


def test_an_oversized_request_gets_413_and_the_limit(http):
    long_text = http.post("api/check", json={"text": "a" * (MAX_TEXT_CHARACTERS + 1)})
    declared = http.post("api/check", content=b" " * (MAX_JSON_BYTES + 1), headers=JSON)
    chunked = http.post("api/check", content=(b" " * 10**6 for _ in range(7)), headers=JSON)
    assert [x.status_code for x in (long_text, declared, chunked)] == [413] * 3
    assert "500,000" in long_text.json()["detail"]
    assert "6 MB" in declared.json()["detail"]
    assert chunked.json() == declared.json()


def test_a_full_server_answers_503_stays_healthy_and_recovers(http, server):
    address = urlsplit(server.url)
    held = [socket.create_connection((address.hostname, address.port)) for _ in range(MAX_REQUESTS)]
    for connection in held:
        connection.sendall(
            b"POST /api/check HTTP/1.1\r\nHost: localhost\r\n"
            b"Content-Length: 9\r\nExpect: 100-continue\r\n\r\n"
        )
        assert b"100" in connection.recv(100)  # the server now waits for this body
    refused, health = http.post("api/check", json={"text": BEES}), http.get("api/health")
    for connection in held:
        connection.close()
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
    assert "busy" in refused.json()["detail"]
    assert health.json()["status"] == "ok"
    http.get("api/health")  # lets the server notice the closed connections
    assert http.post("api/check", json={"text": BEES}).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "[broken"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 403),
    ],
)
def test_only_this_machines_own_requests_are_answered(http, headers, status):
    response = http.post("api/check", json={"text": ""}, headers=headers)
    assert response.status_code == status
    assert "access-control-allow-origin" not in response.headers


def test_a_link_from_another_site_opens_the_page(http):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    response = http.get("", headers=headers)
    assert response.status_code == 200
    assert response.headers["Cache-Control"] == "no-store"


def test_a_shared_server_takes_any_host_but_no_other_site():
    client = TestClient(create_app(loopback=False), "http://school.example")
    assert client.get("/api/health").status_code == 200
    assert client.get("/api/health", headers={"Origin": "http://other.example"}).status_code == 403


def test_nothing_is_logged(http, server):
    http.post("api/check", json={"text": BEES})
    http.post("api/check", json={"text": [BEES]})
    http.post("page/file", params={"name": "secret.docx"}, content=BEES)
    assert server.log.read_text() == ""


def test_a_crash_is_logged_without_the_text(monkeypatch, caplog):
    def crash(text, **options):
        raise KeyError(text)

    monkeypatch.setattr("seamline.server.api.check", crash)
    response = TestClient(create_app(), "http://localhost").post("/api/check", json={"text": BEES})
    assert response.status_code == 500
    assert "KeyError" in caplog.text
    assert "hives" not in caplog.text + response.text


def test_the_server_listens_on_loopback_and_names_a_busy_port(server, command):
    address = urlsplit(server.url)
    assert address.hostname == "127.0.0.1"
    second = command("serve", "--port", address.port)
    assert second.returncode == 2
    assert second.stderr.count("\n") == 1
    assert "--port" in second.stderr


def test_a_missing_model_stops_the_server_in_one_line(command, tmp_path):
    run = command("serve", "--port", 0, "--model", tmp_path / "nothing")
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
