# The chart puts the release's namespace and job in place of $release.
# docs/operations.md says what to do about each alert.
groups:
  - name: judou
    rules:
      - alert: JudouDown
        expr: absent(up{$release}) or max by (namespace, job) (up{$release}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Prometheus can reach no judou pod.
      - alert: JudouErrors
        expr: >-
          sum by (namespace, job) (rate(judou_requests_total{$release, status=~"5..", route!="/readyz"}[5m]))
          / sum by (namespace, job) (rate(judou_requests_total{$release, route!~"/healthz|/readyz|/metrics"}[5m]))
          > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of requests fail inside judou.
      - alert: JudouOverloaded
        expr: >-
          sum by (namespace, job) (rate(judou_requests_total{$release, status="429"}[5m]))
          / sum by (namespace, job) (rate(judou_requests_total{$release, route!~"/healthz|/readyz|/metrics"}[5m]))
          > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of requests are refused for overload.
      - alert: JudouTurnsWaiting
        expr: >-
          histogram_quantile(0.99,
          sum by (namespace, job, le) (rate(judou_queue_wait_seconds_bucket{$release, lane=~"(encoder/)?short"}[5m])))
          > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of short requests wait more than 250 ms before work on them starts.
      - alert: JudouReloadFailing
        expr: sum by (namespace, job) (judou_reload_failing{$release}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A new bundle or ontology is bad. Running pods keep the old one, but no pod can start.
      - alert: JudouModelsDiffer
        expr: >-
          count by (namespace, job, name)
          (sum by (namespace, job, name, version) (judou_model_workers{$release}) > 0)
          > 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Pods have served different versions of one model for half an hour.
