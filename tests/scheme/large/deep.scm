;;; Deep recursion, long lists and deeply nested data.
(define (show item) (write item) (newline))
(define (count-up n) (if (= n 0) '() (cons n (count-up (- n 1)))))
(define long (count-up 1000000))
(show (apply + (map 1+ long)))
(show (equal? long (append long '())))
(show (length (apply (lambda (a . rest) rest) (list-head long 100000))))

(define (nest depth wrap) (do ((i 0 (+ i 1)) (datum '() (wrap datum))) ((= i depth) datum)))
(show (equal? (nest 10000 list) (nest 10000 list)))
(show (nest 1000 vector))

;; A continuation that is resumed three times, from the bottom of a deep recursion.
(define resume #f)
(define (descend n) (if (= n 0) (call/cc (lambda (k) (set! resume k) 0)) (+ 1 (descend (- n 1)))))
(show (let ((depth (descend 50000))) (if (< depth 50003) (resume (- depth 49999)) depth)))
