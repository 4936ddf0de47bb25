(defun work (seed)
  (let ((names (make-hash-table :test 'eq :weakness :key))
        (kept (make-array 50 :initial-element nil)))
    (dotimes (i 1500)
      (let ((key (list (expt (+ seed i) 40) (make-list 30 :initial-element i))))
        (setf (gethash key names) (format nil "~R" i)
              (aref kept (mod i 50)) key)
        (ext:set-finalizer key (lambda (dead) (setf (car dead) nil)))))
    (loop for key across kept
          sum (+ (mod (car key) 1000003) (length (gethash key names))))))

(dotimes (round 6)
  (let ((threads (loop for seed below 4
                       collect (mp:process-run-function "worker" #'work (+ seed (* 4 round))))))
    (dolist (thread threads)
      (sleep 0.01)
      ;; The thread may have ended.
      (ignore-errors (mp:interrupt-process thread (lambda () (make-list 1000)))))
    (print (mapcar #'mp:process-join threads))))
