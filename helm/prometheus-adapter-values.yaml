# Values for the prometheus-adapter chart. They give the autoscaler each judou pod's mean queue
# wait, for `autoscaling.metric: queueWait`. An idle pod reports 0 rather than 0 / 0.
rules:
  custom:
    - seriesQuery: judou_queue_wait_seconds_count{namespace!="",pod!=""}
      resources:
        overrides:
          namespace: {resource: namespace}
          pod: {resource: pod}
      name:
        matches: ^.*$
        as: judou_mean_queue_wait_seconds
      metricsQuery: >-
        sum by (<<.GroupBy>>) (rate(judou_queue_wait_seconds_sum{<<.LabelMatchers>>}[2m]))
        / clamp_min(sum by (<<.GroupBy>>) (rate(<<.Series>>{<<.LabelMatchers>>}[2m])), 0.001)
