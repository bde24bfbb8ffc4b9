# Prometheus alerts for a job called ssh2048 that scrapes each server's `metrics_listen`.
groups:
  - name: ssh2048
    rules:
      - alert: Ssh2048Down
        expr: up{job="ssh2048"} == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: Ssh2048CannotSave
        expr: ssh2048_save_lag_seconds > 30
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} cannot save. Mend the database, and do not restart."

      - alert: Ssh2048LostMoves
        expr: increase(ssh2048_rows_set_aside_total[15m]) > 0
        labels: {severity: page}
        annotations:
          summary: "The database rejected rows from {{ $labels.instance }}. Run verify."

      - alert: Ssh2048BackupOld
        # The age is infinite until the first backup, which has an hour to be made.
        expr: ssh2048_backup_age_seconds > 26 * 3600
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has had no good backup for over a day. admin status says why."

      - alert: Ssh2048ReloadFailed
        expr: ssh2048_reload_failed == 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has kept its old settings and members. admin status says why."

      - alert: Ssh2048Full
        expr: rate(ssh2048_refusals_total{reason="connections"}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is turning players away. Raise limits.connections."

      - alert: Ssh2048Overloaded
        expr: ssh2048_overloaded == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has no time to animate. Add cores, or servers."

      - alert: Ssh2048SlowFrames
        expr: histogram_quantile(0.99, rate(ssh2048_frame_seconds_bucket[5m])) > 0.03
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One frame in a hundred takes over 30 ms on {{ $labels.instance }}."

      - alert: Ssh2048ServersUnheard
        expr: ssh2048_servers_unheard > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not hear another server. Check the bus."

      - alert: Ssh2048CodesGuessed
        # The series starts at the first refusal, and `increase` does not count that step.
        expr: >
          increase(ssh2048_refusals_total{reason="link_guesses"}[1h]) > 100
          or (ssh2048_refusals_total{reason="link_guesses"} > 100
            unless ssh2048_refusals_total offset 1h)
        labels: {severity: warning}
        annotations:
          summary: "Someone is guessing codes on {{ $labels.instance }}. The log has the address."
