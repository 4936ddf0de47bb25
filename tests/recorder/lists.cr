kept = Array(Array(String)).new(20) { [] of String }
300.times { |round| kept[round % 20] = Array.new(2000) { |index| "item #{index}" } }
GC.collect
puts "#{GC.prof_stats.gc_no} #{GC.stats.total_bytes}"
