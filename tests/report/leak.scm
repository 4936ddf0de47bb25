;; Keeps vectors in a list, among ten times as much garbage.
(define history '())
(define scratch #f)

(do ((round 0 (+ round 1))) ((= round 40000))
  (set! scratch (make-string 4000 #\x))
  (set! history (cons (make-vector 50 round) history)))
