<?xml version="1.0" ?>

<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="R28_Java8_lucidgc-0.3.0">
<!-- lucidgc run 26798/1798802709688268318. -->

<initialized id="1" timestamp="2027-01-01T11:25:09.697">
  <attribute name="gcPolicy" value="-Xgcpolicy:optthruput" />
  <attribute name="maxHeapSize" value="0x100000000000" />
  <attribute name="initialHeapSize" value="0x10000" />
  <attribute name="compressedRefs" value="false" />
  <attribute name="gcthreads" value="2" />
  <attribute name="door" value="boehm" />
  <attribute name="processId" value="26798" />
  <attribute name="timeZone" value="UTC" />
  <system>
    <attribute name="physicalMemory" value="25273532416" />
    <attribute name="numCPUs" value="2" />
  </system>
  <vmargs>
    <vmarg name="-Dsun.java.command=shop" />
    <vmarg name="LUCIDGC_OPTIONS=log=/srv/lucidgc/tests/surface/stored/1/cycles.log,jfr=/srv/lucidgc/tests/surface/stored/1/collector.jfr,verbose-gc=/srv/lucidgc/tests/surface/stored/1/verbose.xml,tgc=/srv/lucidgc/tests/surface/stored/1/statistics.txt,census=on,census-references=on,sample-interval=8k,pprof=/srv/lucidgc/tests/surface/stored/1/heap.pprof,dump=/srv/lucidgc/tests/surface/stored/1/heap.heapsnapshot" />
  </vmargs>
</initialized>

<heap-resize id="2" type="expand" space="heap" amount="360448" count="1" timems="0.000" reason="more room wanted" timestamp="2027-01-01T11:25:09.698" />
<heap-resize id="3" type="expand" space="heap" amount="360448" count="1" timems="0.000" reason="more room wanted" timestamp="2027-01-01T11:25:09.698" />
<heap-resize id="4" type="expand" space="heap" amount="360448" count="1" timems="0.000" reason="more room wanted" timestamp="2027-01-01T11:25:09.698" />
<exclusive-start id="5" timestamp="2027-01-01T11:25:09.698" intervalms="3.925">
  <response-info timems="0.000" idlems="0.000" threads="0" lastid="00000000000068AE" />
</exclusive-start>
<sys-start id="6" reason="explicit" timestamp="2027-01-01T11:25:09.698" intervalms="3.926" />
<!-- gcId=1 cause=explicit -->
<cycle-start id="7" type="global" contextid="0" timestamp="2027-01-01T11:25:09.698" intervalms="3.926" />
<gc-start id="8" type="global" contextid="7" timestamp="2027-01-01T11:25:09.698">
  <mem-info id="9" free="278528" total="1146880" percent="24">
    <mem type="tenure" free="278528" total="1146880" percent="24" />
  </mem-info>
</gc-start>
<allocation-stats totalBytes="860160" discardedBytes="0">
  <allocated-bytes non-tlh="0" tlh="860160" />
</allocation-stats>
<gc-op id="10" type="mark" timems="0.198" contextid="7" timestamp="2027-01-01T11:25:09.698">
  <trace-info objectcount="41" scancount="40" scanbytes="40960" />
</gc-op>
<gc-op id="11" type="sweep" timems="0.078" contextid="7" timestamp="2027-01-01T11:25:09.698" />
<gc-end id="12" type="global" contextid="7" durationms="0.287" usertimems="0.000" systemtimems="1.406" stalltimems="0.000" timestamp="2027-01-01T11:25:09.698" activeThreads="1">
  <mem-info id="13" free="1103872" total="1146880" percent="96">
    <mem type="tenure" free="1103872" total="1146880" percent="96" />
  </mem-info>
</gc-end>
<cycle-end id="14" type="global" contextid="7" timestamp="2027-01-01T11:25:09.698" />
<sys-end id="15" timestamp="2027-01-01T11:25:09.698" />
<exclusive-end id="16" timestamp="2027-01-01T11:25:09.698" durationms="0.288" />

<exclusive-start id="17" timestamp="2027-01-01T11:25:09.724" intervalms="26.505">
  <response-info timems="0.000" idlems="0.000" threads="0" lastid="00000000000068AE" />
</exclusive-start>
<sys-start id="18" reason="explicit" timestamp="2027-01-01T11:25:09.724" intervalms="26.505" />
<!-- gcId=2 cause=explicit -->
<cycle-start id="19" type="global" contextid="0" timestamp="2027-01-01T11:25:09.724" intervalms="26.505" />
<gc-start id="20" type="global" contextid="19" timestamp="2027-01-01T11:25:09.724">
  <mem-info id="21" free="229376" total="1146880" percent="20">
    <mem type="tenure" free="229376" total="1146880" percent="20" />
  </mem-info>
</gc-start>
<allocation-stats totalBytes="860160" discardedBytes="0">
  <allocated-bytes non-tlh="0" tlh="860160" />
</allocation-stats>
<gc-op id="22" type="mark" timems="0.157" contextid="19" timestamp="2027-01-01T11:25:09.724">
  <trace-info objectcount="81" scancount="80" scanbytes="81920" />
</gc-op>
<gc-op id="23" type="sweep" timems="0.042" contextid="19" timestamp="2027-01-01T11:25:09.725" />
<gc-end id="24" type="global" contextid="19" durationms="0.208" usertimems="0.000" systemtimems="0.248" stalltimems="0.000" timestamp="2027-01-01T11:25:09.725" activeThreads="1">
  <mem-info id="25" free="1062912" total="1146880" percent="92">
    <mem type="tenure" free="1062912" total="1146880" percent="92" />
  </mem-info>
</gc-end>
<cycle-end id="26" type="global" contextid="19" timestamp="2027-01-01T11:25:09.725" />
<sys-end id="27" timestamp="2027-01-01T11:25:09.725" />
<exclusive-end id="28" timestamp="2027-01-01T11:25:09.725" durationms="0.210" />

<exclusive-start id="29" timestamp="2027-01-01T11:25:09.725" intervalms="0.458">
  <response-info timems="0.000" idlems="0.000" threads="0" lastid="00000000000068AE" />
</exclusive-start>
<sys-start id="30" reason="explicit" timestamp="2027-01-01T11:25:09.725" intervalms="0.457" />
<!-- gcId=3 cause=explicit -->
<cycle-start id="31" type="global" contextid="0" timestamp="2027-01-01T11:25:09.725" intervalms="0.457" />
<gc-start id="32" type="global" contextid="31" timestamp="2027-01-01T11:25:09.725">
  <mem-info id="33" free="180224" total="1146880" percent="15">
    <mem type="tenure" free="180224" total="1146880" percent="15" />
  </mem-info>
</gc-start>
<allocation-stats totalBytes="860160" discardedBytes="0">
  <allocated-bytes non-tlh="0" tlh="860160" />
</allocation-stats>
<gc-op id="34" type="mark" timems="0.124" contextid="31" timestamp="2027-01-01T11:25:09.725">
  <trace-info objectcount="121" scancount="120" scanbytes="122880" />
</gc-op>
<gc-op id="35" type="sweep" timems="0.019" contextid="31" timestamp="2027-01-01T11:25:09.725" />
<gc-end id="36" type="global" contextid="31" durationms="0.148" usertimems="0.000" systemtimems="0.162" stalltimems="0.000" timestamp="2027-01-01T11:25:09.725" activeThreads="1">
  <mem-info id="37" free="1021952" total="1146880" percent="89">
    <mem type="tenure" free="1021952" total="1146880" percent="89" />
  </mem-info>
</gc-end>
<cycle-end id="38" type="global" contextid="31" timestamp="2027-01-01T11:25:09.725" />
<sys-end id="39" timestamp="2027-01-01T11:25:09.725" />
<exclusive-end id="40" timestamp="2027-01-01T11:25:09.725" durationms="0.148" />

<exclusive-start id="41" timestamp="2027-01-01T11:25:09.725" intervalms="0.299">
  <response-info timems="0.000" idlems="0.000" threads="0" lastid="00000000000068AE" />
</exclusive-start>
<sys-start id="42" reason="explicit" timestamp="2027-01-01T11:25:09.725" intervalms="0.299" />
<!-- gcId=4 cause=explicit -->
<cycle-start id="43" type="global" contextid="0" timestamp="2027-01-01T11:25:09.725" intervalms="0.299" />
<gc-start id="44" type="global" contextid="43" timestamp="2027-01-01T11:25:09.725">
  <mem-info id="45" free="147456" total="1146880" percent="12">
    <mem type="tenure" free="147456" total="1146880" percent="12" />
  </mem-info>
</gc-start>
<allocation-stats totalBytes="860160" discardedBytes="0">
  <allocated-bytes non-tlh="0" tlh="860160" />
</allocation-stats>
<gc-op id="46" type="mark" timems="0.096" contextid="43" timestamp="2027-01-01T11:25:09.725">
  <trace-info objectcount="161" scancount="160" scanbytes="163840" />
</gc-op>
<gc-op id="47" type="sweep" timems="0.013" contextid="43" timestamp="2027-01-01T11:25:09.725" />
<gc-end id="48" type="global" contextid="43" durationms="0.111" usertimems="0.000" systemtimems="0.124" stalltimems="0.000" timestamp="2027-01-01T11:25:09.725" activeThreads="1">
  <mem-info id="49" free="980992" total="1146880" percent="85">
    <mem type="tenure" free="980992" total="1146880" percent="85" />
  </mem-info>
</gc-end>
<cycle-end id="50" type="global" contextid="43" timestamp="2027-01-01T11:25:09.725" />
<sys-end id="51" timestamp="2027-01-01T11:25:09.725" />
<exclusive-end id="52" timestamp="2027-01-01T11:25:09.725" durationms="0.112" />

<exclusive-start id="53" timestamp="2027-01-01T11:25:09.725" intervalms="0.247">
  <response-info timems="0.000" idlems="0.000" threads="0" lastid="00000000000068AE" />
</exclusive-start>
<sys-start id="54" reason="explicit" timestamp="2027-01-01T11:25:09.725" intervalms="0.247" />
<!-- gcId=5 cause=explicit -->
<cycle-start id="55" type="global" contextid="0" timestamp="2027-01-01T11:25:09.725" intervalms="0.247" />
<gc-start id="56" type="global" contextid="55" timestamp="2027-01-01T11:25:09.725">
  <mem-info id="57" free="98304" total="1146880" percent="8">
    <mem type="tenure" free="98304" total="1146880" percent="8" />
  </mem-info>
</gc-start>
<allocation-stats totalBytes="860160" discardedBytes="0">
  <allocated-bytes non-tlh="0" tlh="860160" />
</allocation-stats>
<gc-op id="58" type="mark" timems="0.117" contextid="55" timestamp="2027-01-01T11:25:09.725">
  <trace-info objectcount="201" scancount="200" scanbytes="204800" />
</gc-op>
<gc-op id="59" type="sweep" timems="0.012" contextid="55" timestamp="2027-01-01T11:25:09.725" />
<gc-end id="60" type="global" contextid="55" durationms="0.132" usertimems="0.000" systemtimems="0.146" stalltimems="0.000" timestamp="2027-01-01T11:25:09.725" activeThreads="1">
  <mem-info id="61" free="940032" total="1146880" percent="81">
    <mem type="tenure" free="940032" total="1146880" percent="81" />
  </mem-info>
</gc-end>
<cycle-end id="62" type="global" contextid="55" timestamp="2027-01-01T11:25:09.725" />
<sys-end id="63" timestamp="2027-01-01T11:25:09.725" />
<exclusive-end id="64" timestamp="2027-01-01T11:25:09.725" durationms="0.132" />

<exclusive-start id="65" timestamp="2027-01-01T11:25:09.726" intervalms="0.270">
  <response-info timems="0.000" idlems="0.000" threads="0" lastid="00000000000068AE" />
</exclusive-start>
<sys-start id="66" reason="explicit" timestamp="2027-01-01T11:25:09.726" intervalms="0.270" />
<!-- gcId=6 cause=explicit -->
<cycle-start id="67" type="global" contextid="0" timestamp="2027-01-01T11:25:09.726" intervalms="0.270" />
<gc-start id="68" type="global" contextid="67" timestamp="2027-01-01T11:25:09.726">
  <mem-info id="69" free="65536" total="1146880" percent="5">
    <mem type="tenure" free="65536" total="1146880" percent="5" />
  </mem-info>
</gc-start>
<allocation-stats totalBytes="860160" discardedBytes="0">
  <allocated-bytes non-tlh="0" tlh="860160" />
</allocation-stats>
<gc-op id="70" type="mark" timems="0.121" contextid="67" timestamp="2027-01-01T11:25:09.726">
  <trace-info objectcount="241" scancount="240" scanbytes="245760" />
</gc-op>
<gc-op id="71" type="sweep" timems="0.012" contextid="67" timestamp="2027-01-01T11:25:09.726" />
<gc-end id="72" type="global" contextid="67" durationms="0.135" usertimems="0.000" systemtimems="0.159" stalltimems="0.000" timestamp="2027-01-01T11:25:09.726" activeThreads="1">
  <mem-info id="73" free="899072" total="1146880" percent="78">
    <mem type="tenure" free="899072" total="1146880" percent="78" />
  </mem-info>
</gc-end>
<cycle-end id="74" type="global" contextid="67" timestamp="2027-01-01T11:25:09.726" />
<sys-end id="75" timestamp="2027-01-01T11:25:09.726" />
<exclusive-end id="76" timestamp="2027-01-01T11:25:09.726" durationms="0.136" />

<exclusive-start id="77" timestamp="2027-01-01T11:25:09.726" intervalms="0.272">
  <response-info timems="0.000" idlems="0.000" threads="0" lastid="00000000000068AE" />
</exclusive-start>
<sys-start id="78" reason="explicit" timestamp="2027-01-01T11:25:09.726" intervalms="0.272" />
<!-- gcId=7 cause=explicit -->
<cycle-start id="79" type="global" contextid="0" timestamp="2027-01-01T11:25:09.726" intervalms="0.272" />
<gc-start id="80" type="global" contextid="79" timestamp="2027-01-01T11:25:09.726">
  <mem-info id="81" free="16384" total="1146880" percent="1">
    <mem type="tenure" free="16384" total="1146880" percent="1" />
  </mem-info>
</gc-start>
<allocation-stats totalBytes="860160" discardedBytes="0">
  <allocated-bytes non-tlh="0" tlh="860160" />
</allocation-stats>
<gc-op id="82" type="mark" timems="0.126" contextid="79" timestamp="2027-01-01T11:25:09.726">
  <trace-info objectcount="281" scancount="280" scanbytes="286720" />
</gc-op>
<gc-op id="83" type="sweep" timems="0.011" contextid="79" timestamp="2027-01-01T11:25:09.726" />
<gc-end id="84" type="global" contextid="79" durationms="0.139" usertimems="0.000" systemtimems="0.151" stalltimems="0.000" timestamp="2027-01-01T11:25:09.726" activeThreads="1">
  <mem-info id="85" free="858112" total="1146880" percent="74">
    <mem type="tenure" free="858112" total="1146880" percent="74" />
  </mem-info>
</gc-end>
<cycle-end id="86" type="global" contextid="79" timestamp="2027-01-01T11:25:09.726" />
<sys-end id="87" timestamp="2027-01-01T11:25:09.726" />
<exclusive-end id="88" timestamp="2027-01-01T11:25:09.726" durationms="0.139" />

<heap-resize id="89" type="expand" space="heap" amount="180224" count="1" timems="0.000" reason="more room wanted" timestamp="2027-01-01T11:25:09.726" />
<exclusive-start id="90" timestamp="2027-01-01T11:25:09.726" intervalms="0.279">
  <response-info timems="0.000" idlems="0.000" threads="0" lastid="00000000000068AE" />
</exclusive-start>
<sys-start id="91" reason="explicit" timestamp="2027-01-01T11:25:09.726" intervalms="0.279" />
<!-- gcId=8 cause=explicit -->
<cycle-start id="92" type="global" contextid="0" timestamp="2027-01-01T11:25:09.726" intervalms="0.279" />
<gc-start id="93" type="global" contextid="92" timestamp="2027-01-01T11:25:09.726">
  <mem-info id="94" free="163840" total="1327104" percent="12">
    <mem type="tenure" free="163840" total="1327104" percent="12" />
  </mem-info>
</gc-start>
<allocation-stats totalBytes="860160" discardedBytes="0">
  <allocated-bytes non-tlh="0" tlh="860160" />
</allocation-stats>
<gc-op id="95" type="mark" timems="0.157" contextid="92" timestamp="2027-01-01T11:25:09.726">
  <trace-info objectcount="321" scancount="320" scanbytes="327680" />
</gc-op>
<gc-op id="96" type="sweep" timems="0.012" contextid="92" timestamp="2027-01-01T11:25:09.726" />
<gc-end id="97" type="global" contextid="92" durationms="0.172" usertimems="0.000" systemtimems="0.184" stalltimems="0.000" timestamp="2027-01-01T11:25:09.726" activeThreads="1">
  <mem-info id="98" free="997376" total="1327104" percent="75">
    <mem type="tenure" free="997376" total="1327104" percent="75" />
  </mem-info>
</gc-end>
<cycle-end id="99" type="global" contextid="92" timestamp="2027-01-01T11:25:09.726" />
<sys-end id="100" timestamp="2027-01-01T11:25:09.726" />
<exclusive-end id="101" timestamp="2027-01-01T11:25:09.726" durationms="0.172" />

<exclusive-start id="102" timestamp="2027-01-01T11:25:09.736" intervalms="10.067">
  <response-info timems="0.000" idlems="0.000" threads="0" lastid="00000000000068AE" />
</exclusive-start>
<sys-start id="103" reason="census" timestamp="2027-01-01T11:25:09.736" intervalms="10.068" />
<!-- gcId=9 cause=census -->
<cycle-start id="104" type="global" contextid="0" timestamp="2027-01-01T11:25:09.736" intervalms="10.068" />
<gc-start id="105" type="global" contextid="104" timestamp="2027-01-01T11:25:09.736">
  <mem-info id="106" free="997376" total="1327104" percent="75">
    <mem type="tenure" free="997376" total="1327104" percent="75" />
  </mem-info>
</gc-start>
<allocation-stats totalBytes="0" discardedBytes="0">
  <allocated-bytes non-tlh="0" tlh="0" />
</allocation-stats>
<gc-op id="107" type="mark" timems="0.354" contextid="104" timestamp="2027-01-01T11:25:09.737">
  <trace-info objectcount="321" scancount="320" scanbytes="327680" />
</gc-op>
<gc-op id="108" type="sweep" timems="0.035" contextid="104" timestamp="2027-01-01T11:25:09.737" />
<gc-end id="109" type="global" contextid="104" durationms="0.404" usertimems="0.000" systemtimems="0.426" stalltimems="0.000" timestamp="2027-01-01T11:25:09.737" activeThreads="1">
  <mem-info id="110" free="997376" total="1327104" percent="75">
    <mem type="tenure" free="997376" total="1327104" percent="75" />
  </mem-info>
</gc-end>
<cycle-end id="111" type="global" contextid="104" timestamp="2027-01-01T11:25:09.737" />
<sys-end id="112" timestamp="2027-01-01T11:25:09.737" />
<exclusive-end id="113" timestamp="2027-01-01T11:25:09.737" durationms="0.405" />

</verbosegc>
