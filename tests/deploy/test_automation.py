from tests.deploy.chart import ROOT, run

WORKFLOW = ROOT / ".github/workflows/ci.yaml"


def test_actionlint_accepts_the_workflow():
    done = run("actionlint", WORKFLOW)
    assert done.returncode == 0, done.stdout


def test_actionlint_would_reject_a_misspelt_variable():
    done = run(
        "actionlint", "-", stdin=WORKFLOW.read_text().replace("matrix.target", "matrix.goal")
    )
    assert done.returncode and "goal" in done.stdout


def test_shellcheck_accepts_the_scripts():
    done = run("shellcheck", ".ci/tools", "scripts/image.sh")
    assert done.returncode == 0, done.stdout
