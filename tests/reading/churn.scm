; Runs on Guile and on the Scheme example. Makes garbage, and keeps `kept-per-round` vectors of each round.
(define (fill count vectors)
  (if (= count 0) vectors (fill (- count 1) (cons (make-vector 100 0) vectors))))

(define (churn rounds base kept-per-round)
  (let loop ((round 0) (kept (fill base '())))
    (fill 2000 '())
    (if (< round rounds) (loop (+ round 1) (fill kept-per-round kept)) (length kept))))
