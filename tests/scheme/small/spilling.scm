;;; Recursion just deep enough to move the stack into the heap and back, with objects in every frame.
(define (build n) (if (= n 0) '() (let ((item (list n))) (append (build (- n 1)) (if (< n 1298) '() item)))))
(write (build 1300))
(write (apply + (apply (lambda numbers (build 2) numbers) (iota 300))))
