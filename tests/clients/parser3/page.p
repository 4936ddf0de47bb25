@main[]
$kept[^hash::create[]]
^for[round](1;30){
	$rows[^table::create{name	value}]
	^for[i](1;3000){^rows.append{row $round $i	^eval($i * $round % 1009)}}
	^rows.sort($rows.value)
	$kept.[^eval($round % 5)][^rows.menu{$rows.name=$rows.value}[,]]
	$document[^xdoc::create{<list>^for[i](1;500){<item n="$i">$round</item>}</list>}]
	^document.selectNumber[sum(//item/@n) + sum(//item)]
	^memory:compact[]
}
^kept.foreach[key;text]{$key ^math:md5[^text.match[(\d+)][g]{<$match.1>}]}[ ]
