;; Builds a list that stays, and then leaks vectors among ten times as much garbage, some of which lingers.
(define table (iota 1000000))
(define sessions #f)
(define lingering '())

(let serve ((request 0))
  (when (< request 30000)
    (set! sessions (make-vector 46 sessions))
    (set! lingering (if (zero? (random 500)) '() (cons (make-string 600 #\x) lingering)))
    (iota 200)
    (serve (+ request 1))))
