;;; Objects of very different sizes replace each other, with under 3 MB of them alive.
(define kept (make-vector 2000 #f))

(define (object n)
  (case (modulo n 5)
    ((0) (make-vector (modulo (* n 31) 900) n))
    ((1) (iota 50))
    ((2) (make-string (modulo n 300) #\a))
    ((3) (if (= 0 (modulo n 103)) (make-vector 9000 0) n))
    (else (lambda () n))))

(define (weight object)
  (cond ((vector? object) (apply + (vector->list object)))
        ((pair? object) (apply + object))
        ((string? object) (string-length object))
        ((procedure? object) (object))
        (else object)))

(do ((n 0 (+ n 1))) ((= n 60000))
  (vector-set! kept (modulo (* n 7919) 2000) (object n))
  (if (= 0 (modulo n 5000)) (make-vector 200000 0)))
(write (apply + (map weight (vector->list kept))))
