import signal
import subprocess
import sys
import threading
import time
from email.utils import formatdate

import pytest
from tests.export.labelling.scripted_llm import Reply, fails, outputs, says

from judou.errors import JudouError
from judou_export.labelling.command import annotate, punctuate_with_llm
from judou_export.punctuation.labels import Marks, label_documents

LINES = [f"呢句係第{number}句" for number in range(12)]
CORPUS = [f"{line}。" for line in LINES]


@pytest.fixture
def run(llm, tmp_path):
    def run(lines, model="small", concurrency=1, extra_body="{}"):
        source, output = tmp_path / "raw.txt", tmp_path / "corpus.txt"
        source.write_text("\n".join(lines), "utf-8")
        annotate(source, output, llm.url, model, concurrency, extra_body=extra_body)
        return output.read_text("utf-8").splitlines()

    return run


def test_splits_and_filters_into_a_corpus_that_training_reads(llm, run, capsys):
    llm.script["你食咗未呀未呀ok thanks咁一齊去啦跟住我"] = [
        outputs("你食咗未呀？未呀！OK, thanks. 咁，一齊去啦！跟住我")
    ]
    corpus = run(["<|yue|>你 食 咗 未 呀 未呀ok thanks咁一齊去啦跟住我", "", " ", "第二個人講"])
    assert corpus == ["你食咗未呀？", "咁，一齊去啦。", "第二個人講。"]
    assert (label_documents(corpus).marks == Marks.QUESTION).sum() == 1
    assert capsys.readouterr().out.splitlines() == [
        "Lines: 2 answered, 0 unanswered",
        "Dropped: 0 (0.0%)",
        "Utterances: 3 written, 3 filtered out",
    ]


def test_sends_the_model_the_temperature_and_the_key(llm, run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    run(LINES[:1])
    [(request, authorization)] = llm.requests
    assert (request["model"], request["temperature"]) == ("small", 0.1)
    assert authorization == "Bearer made-up"


@pytest.mark.parametrize(
    "error", [{"param": "temperature"}, {"message": "Unsupported value: 'temperature'"}]
)
def test_a_temperature_that_is_refused_is_left_out_from_then_on(llm, run, error):
    llm.script[LINES[0]] = [Reply({"error": error}, 400)]
    assert run(LINES[:2]) == CORPUS[:2]
    assert ["temperature" in request for request, _ in llm.requests] == [True, False, False]


def test_an_endpoint_that_needs_another_field_can_be_given_it(llm, run):
    llm.script[LINES[0]] = [fails(400)]
    with pytest.raises(JudouError, match="--extra-body"):
        run(LINES[:1])
    assert run(LINES[:1], extra_body='{"enable_thinking": false}') == CORPUS[:1]
    assert llm.requests[-1][0]["enable_thinking"] is False


def test_a_reply_that_is_cut_short_is_reported_and_not_asked_for_again(llm, run, capsys):
    llm.script[LINES[0]] = [says('{"output": "呢句', "length")]
    assert run(LINES[:2]) == CORPUS[1:2]
    assert llm.asked == LINES[:2]
    assert "line 1 dropped: cut short" in capsys.readouterr().err


def test_retries_three_times_then_drops_and_reports(llm, run, capsys):
    llm.script = {
        LINES[0]: [outputs("改咗字。"), says("no JSON"), says(None)],
        LINES[1]: [outputs("改咗字。")] * 4,
        LINES[2]: [says("no JSON")] * 4,
        LINES[3]: [fails(400, "content_filter")],
        LINES[4]: [says(None, "content_filter")],
    }
    assert run(LINES[:8]) == [CORPUS[0], *CORPUS[5:8]]
    assert [llm.asked.count(line) for line in LINES[:6]] == [4, 4, 4, 1, 1, 1]
    report = capsys.readouterr()
    assert "4 (50.0%; content filter: 2; changed words: 1; no JSON output: 1)" in report.out
    assert "line 2 dropped: changed words" in report.err


def test_requests_run_at_once_and_the_corpus_keeps_the_input_order(llm, run):
    together = threading.Barrier(4, timeout=20)

    def answer(text):
        together.wait()
        return outputs(f"{text}。")

    llm.otherwise = answer
    assert run(LINES, concurrency=4) == CORPUS


@pytest.mark.parametrize("as_date", [False, True])
def test_waits_as_long_as_retry_after_says(llm, run, as_date):
    def refuse_once(text):
        nonlocal allowed
        if allowed:
            return outputs(f"{text}。")
        allowed = int(time.time()) + 2 if as_date else time.time() + 0.3
        header = formatdate(allowed, usegmt=True) if as_date else "0.3"
        return fails(429, headers={"Retry-After": header})

    allowed, llm.otherwise = 0, refuse_once
    assert run(LINES[:1]) == CORPUS[:1]
    assert llm.times[1] >= allowed - 0.01


def test_passing_faults_use_up_no_retries(llm, run):
    changed = [outputs("改咗字。")] * 3
    llm.script[LINES[0]] = [*[fails(429)] * 6, *map(fails, (408, 409, 500, 503)), *changed]
    assert run(LINES[:1]) == CORPUS[:1]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (fails(401), "401"),
        (fails(404), "404"),
        (fails(408), "408"),
        (fails(500), "500"),
        (fails(429, "insufficient_quota"), "429"),
        (fails(429, headers={"Retry-After": "86400"}), "pause of 86400 seconds"),
        (Reply("<html>"), "not a chat completion"),
    ],
)
def test_a_failing_endpoint_stops_the_run_and_drops_nothing(llm, run, reply, message):
    working, llm.otherwise = llm.otherwise, lambda _: reply
    with pytest.raises(JudouError, match=message):
        run(LINES)
    assert {*llm.asked} & {*LINES} == {*LINES[:3]}
    llm.otherwise = working
    assert run(LINES) == CORPUS


@pytest.mark.parametrize("concurrency", [1, 4])
@pytest.mark.parametrize("reply", [fails(400, "1301"), fails(403), fails(500), Reply({})])
def test_lines_that_are_always_refused_hold_up_no_other(llm, run, tmp_path, reply, concurrency):
    llm.otherwise = lambda text: reply if text in LINES[:8] else outputs(f"{text}。")
    for count in (10, 12):  # The second run has new lines behind the refused ones.
        with pytest.raises(JudouError, match="run the same command again"):
            run(LINES[:count], concurrency=concurrency)
        assert (tmp_path / "corpus.txt").read_text("utf-8").splitlines() == CORPUS[8:count]


@pytest.mark.parametrize(
    "body",
    [
        {"error": {"message": "Content Exists Risk", "code": "invalid_request_error"}},
        {"detail": "Content Exists Risk"},
        {"error": {"message": "It was considered high risk", "type": "content_filter"}},
        {"error": {"code": "data_inspection_failed"}},
    ],
)
def test_a_filtered_line_is_dropped_and_never_sent_again(llm, run, body, capsys):
    llm.otherwise = lambda text: Reply(body, 400) if text in LINES[:5] else outputs(f"{text}。")
    assert run(LINES) == run(LINES) == CORPUS[5:]
    assert llm.asked == LINES
    assert "line 5 dropped: content filter" in capsys.readouterr().err


@pytest.mark.parametrize("field", ["code", "type"])
def test_a_quota_that_comes_back_is_waited_for_each_time(llm, run, field):
    refusal = Reply({"error": {field: "insufficient_quota"}}, 429)
    llm.script = {line: [refusal] * 6 for line in LINES[:4]}
    assert run(LINES) == CORPUS


def test_a_quota_that_stays_exhausted_is_waited_for_only_once(llm, run):
    llm.otherwise = lambda _: fails(429, "insufficient_quota")
    with pytest.raises(JudouError, match="429"):
        run(LINES)
    assert [llm.asked.count(line) for line in LINES[:4]] == [9, 1, 1, 0]


def test_resumes_after_a_kill_without_losing_or_repeating_a_line(llm, run, tmp_path):
    reached, killed = threading.Event(), threading.Event()

    def hang_midway(text):
        if text == LINES[5]:
            reached.set()
            killed.wait(60)
        return outputs(f"{text}。")

    llm.otherwise = hang_midway
    (tmp_path / "raw.txt").write_text("\n".join(LINES), "utf-8")
    program = "import typer, judou_export.labelling.command as c; typer.run(c.annotate)"
    options = ["--output=corpus.txt", f"--endpoint={llm.url}", "--model=small", "--concurrency=1"]
    with subprocess.Popen(
        [sys.executable, "-c", program, "raw.txt", *options], cwd=tmp_path
    ) as child:
        assert reached.wait(60)
        child.send_signal(signal.SIGKILL)
    killed.set()
    assert run(LINES) == CORPUS
    assert llm.asked == LINES[:6] + LINES[5:]


def test_a_later_run_asks_only_about_new_text_or_a_new_model(llm, run):
    run(LINES[1:3])
    assert run([*LINES[:3], LINES[0]]) == [*CORPUS[:3], CORPUS[0]]
    run(LINES[:1], model="large")
    assert llm.asked == [*LINES[1:3], LINES[0], LINES[0]]


def test_a_long_line_goes_in_pieces_and_loses_only_a_dropped_one(llm, run):
    sentences = [f"呢句係第{number}句啦" for number in range(150)]
    faithful = llm.otherwise = lambda text: outputs(text.replace("啦", "啦。") + "。")
    assert run(["".join(sentences)]) == [f"{sentence}。" for sentence in sentences]
    assert len(llm.asked) > 3

    llm.otherwise = lambda text: outputs("改咗字") if "第75句" in text else faithful(text)
    kept = [utterance[:-1] for utterance in run(["".join(sentences)], model="careless")]
    assert set(sentences[:30] + sentences[-30:]) <= set(kept) <= set(sentences) - {sentences[75]}


def test_overwrites_no_file_that_it_did_not_write(llm, tmp_path):
    source, other = tmp_path / "raw.txt", tmp_path / "notes.txt"
    source.write_text("你好嗎", "utf-8")
    other.write_text("mine")
    for output in (source, other, tmp_path, tmp_path / "missing" / "corpus.txt"):
        with pytest.raises(JudouError):
            annotate(source, output, llm.url, "small")
    assert (source.read_text("utf-8"), other.read_text(), llm.asked) == ("你好嗎", "mine", [])


@pytest.mark.parametrize("endpoint", ["", "v1"])
def test_there_is_no_default_endpoint(endpoint):
    with pytest.raises(JudouError, match="--endpoint"):
        punctuate_with_llm([], endpoint=endpoint, model="small")


def test_punctuates_whole_lines_for_scoring_and_reports_the_drop_rate(llm, capsys):
    llm.script = {"好你呢": [outputs("好，你呢")], "唔得": [outputs("不行。")] * 4}
    texts = ["好 你呢", "唔得", "", "see you"]
    assert punctuate_with_llm(texts, endpoint=llm.url, model="small") == [
        "好， 你呢",
        None,
        "",
        "see you.",
    ]
    assert capsys.readouterr().err == "Dropped: 1 (33.3%; changed words: 1)\n"
