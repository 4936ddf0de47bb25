;;; The procedures that are written in Scheme, above all those that call other procedures.
;;;
;;; A global that is already defined is built into the code that uses it, so a program may redefine any name.
;;; That is why loops are named lets, and why each definition uses only earlier ones.

(define (call-with-values producer consumer) (apply consumer (%values->list (producer))))
(define (identity x) x)
(define (const x) (lambda ignored x))
(define (%optional rest default) (if (null? rest) default (car rest)))

;;; Lists

(define first car)
(define second cadr)
(define third caddr)
(define (last items) (car (last-pair items)))
(define (acons key value alist) (cons (cons key value) alist))

(define (iota count . rest)
  (let ((start (%optional rest 0))
        (step (if (= (length rest) 2) (cadr rest) 1)))
    (do ((i (- count 1) (- i 1))
         (result '() (cons (+ start (* i step)) result)))
        ((< i 0) result))))

(define (%map f items)
  (let loop ((items items))
    (if (null? items) '() (cons (f (car items)) (loop (cdr items))))))

;; The lists' first items, their second items and so on, until the shortest ends.
(define (zip items . more)
  (let loop ((lists (cons items more)))
    (if (memq '() lists) '() (cons (%map car lists) (loop (%map cdr lists))))))

;; Lets a procedure of a function and one list take several lists.
(define (%variadic traverse)
  (lambda (f items . more)
    (if (null? more)
        (traverse f items)
        (traverse (lambda (row) (apply f row)) (apply zip items more)))))

(define map (%variadic %map))

(define for-each
  (%variadic (lambda (f items)
               (do ((items items (cdr items))) ((null? items))
                 (f (car items))))))

(define any
  (%variadic (lambda (test items)
               (let loop ((items items))
                 (and (not (null? items)) (or (test (car items)) (loop (cdr items))))))))

(define every
  (%variadic (lambda (test items)
               (do ((items items (cdr items))
                    (result #t (test (car items))))
                   ((or (not result) (null? items)) result)))))

(define (%fold f result items)
  (do ((items items (cdr items))
       (result result (f (car items) result)))
      ((null? items) result)))

(define (%on-rows f) (lambda (row result) (apply f (append row (list result)))))

(define (fold f result items . more)
  (if (null? more) (%fold f result items) (%fold (%on-rows f) result (apply zip items more))))

(define (fold-right f result . lists) (%fold (%on-rows f) result (reverse (apply zip lists))))

(define (reduce f default items)
  (if (null? items) default (fold f (car items) (cdr items))))

(define (filter keep? items)
  (do ((items items (cdr items))
       (kept '() (if (keep? (car items)) (cons (car items) kept) kept)))
      ((null? items) (reverse kept))))

(define (remove drop? items) (filter (lambda (item) (not (drop? item))) items))
(define (filter-map . arguments) (filter identity (apply map arguments)))
(define (append-map . arguments) (apply append (apply map arguments)))
(define (count . arguments) (length (apply filter-map arguments)))

(define (find test items)
  (do ((items items (cdr items)))
      ((or (null? items) (test (car items))) (and (pair? items) (car items)))))

;;; Sorting, which is stable

(define (merge left right less?)
  (let loop ((left left) (right right) (merged '()))
    (cond ((null? left) (reverse! merged right))
          ((null? right) (reverse! merged left))
          ((less? (car right) (car left)) (loop left (cdr right) (cons (car right) merged)))
          (else (loop (cdr left) right (cons (car left) merged))))))

(define (sort sequence less?)
  (define (sort-first size items)
    (if (< size 2)
        (list-head items size)
        (let ((half (quotient size 2)))
          (merge (sort-first half items) (sort-first (- size half) (list-tail items half)) less?))))
  (if (vector? sequence)
      (list->vector (sort-first (vector-length sequence) (vector->list sequence)))
      (sort-first (length sequence) sequence)))

(define stable-sort sort)

(define (sort! sequence less?)
  (let ((sorted (sort sequence less?)))
    (if (vector? sequence)
        (vector-copy! sequence 0 sorted)
        (do ((to sequence (cdr to)) (from sorted (cdr from))) ((null? to))
          (set-car! to (car from))))
    sequence))

;;; Vectors, strings and symbols

(define (vector-map f . vectors) (list->vector (apply map f (%map vector->list vectors))))
(define (vector-for-each f . vectors) (apply for-each f (%map vector->list vectors)))
(define (string-map f text) (list->string (%map f (string->list text))))
(define (string-for-each f text) (for-each f (string->list text)))
(define (string-null? text) (= (string-length text) 0))
(define (string-reverse text) (list->string (reverse (string->list text))))
(define (string-concatenate texts) (string-join texts ""))
(define (symbol-append . symbols) (string->symbol (string-concatenate (%map symbol->string symbols))))

(define (string-index text wanted . rest)
  (let loop ((i (%optional rest 0)))
    (cond ((= i (string-length text)) #f)
          ((if (char? wanted) (eqv? wanted (string-ref text i)) (wanted (string-ref text i))) i)
          (else (loop (+ i 1))))))

(define (string-split text separator)
  (let loop ((start 0))
    (let ((end (string-index text separator start)))
      (if end (cons (substring text start end) (loop (+ end 1))) (list (substring text start))))))

(define (%padding text width rest)
  (make-string (max 0 (- width (string-length text))) (%optional rest #\space)))

(define (string-pad text width . rest)
  (string-append (%padding text width rest) (substring text (max 0 (- (string-length text) width)))))

(define (string-pad-right text width . rest)
  (substring (string-append text (%padding text width rest)) 0 width))

;;; Hash tables

(define (hash-map->list f table) (%map (lambda (entry) (f (car entry) (cdr entry))) (%hash-entries table)))
(define (hash-for-each f table) (hash-map->list f table) (if #f #f))
(define (hash-count test table) (count identity (hash-map->list test table)))

(define (hash-fold f result table)
  (fold (lambda (entry result) (f (car entry) (cdr entry) result)) result (%hash-entries table)))
