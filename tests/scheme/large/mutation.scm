;;; Old objects of every kind keep being given young ones, amid garbage.
(define seed 1)
(define (random-below limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo (quotient seed 256) limit))

(define (tree depth) (if (= depth 0) (random-below 100) (cons (tree (- depth 1)) (tree (- depth 1)))))
(define (sum tree) (if (pair? tree) (+ (sum (car tree)) (sum (cdr tree))) tree))
(define (make-cell content) (lambda new (if (pair? new) (set! content (car new)) content)))

(define size 5000)
(define slots (make-vector size 0))
(define pairs (list->vector (map (lambda (i) (cons 0 0)) (iota size))))
(define cells (list->vector (map make-cell (iota size))))
(define table (make-hash-table))
(define latest 0)

(do ((round 0 (+ round 1))) ((= round 100000))
  (let ((i (random-below size)) (young (tree 2)))
    (make-vector 30 young)
    (case (random-below 6)
      ((0) (vector-set! slots i young))
      ((1) (set-car! (vector-ref pairs i) young))
      ((2) (set-cdr! (vector-ref pairs i) young))
      ((3) ((vector-ref cells i) young))
      ((4) (hashq-set! table (string->symbol (number->string i)) young))
      (else (set! latest young)))))

(define (total read vector) (apply + (map (lambda (item) (sum (read item))) (vector->list vector))))
(write (list (total identity slots) (total identity pairs) (total (lambda (cell) (cell)) cells) latest
             (hash-fold (lambda (key young all) (+ all (sum young))) 0 table)))
