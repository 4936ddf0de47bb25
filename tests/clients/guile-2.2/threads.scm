(use-modules (ice-9 match) (ice-9 threads) (srfi srfi-1))

(define (tree depth leaf)
  (if (zero? depth) (number->string leaf) (cons (tree (1- depth) leaf) (tree (1- depth) (* 3 leaf)))))

;; Copies the stack to the heap at every leaf.
(define (digits node)
  (match node
    ((left . right) (+ (digits left) (digits right)))
    (text (call/cc (lambda (return) (return (string-length text)))))))

(define (work seed)
  (let ((sizes (make-weak-key-hash-table)) (guardian (make-guardian)))
    (let loop ((round 0) (kept '()))
      (let ((dead (guardian)))
        (when (and dead (memq dead kept))
          (error "the guardian returned a live tree")))
      (if (= round 150)
          (map (lambda (node) (list (hashq-ref sizes node) (digits node))) kept)
          (let ((node (tree 8 (+ seed round))))
            (guardian node)
            (hashq-set! sizes node (digits node))
            (loop (1+ round) (cons node (take kept (min round 20)))))))))

(for-each (lambda (thread) (write (join-thread thread)) (newline))
          (map (lambda (seed) (call-with-new-thread (lambda () (work seed)))) '(1 1000 100000 10000000)))
