# How Weir's JVM is found and started. The checkout's launcher and the archive's bin/weir both read this.
# shellcheck shell=sh disable=SC2086

say() { printf 'weir: %s\n' "$1" >&2; }
fail() { say "$1"; exit 1; }

if [ -n "${JAVA_HOME:-}" ]; then
  java=$JAVA_HOME/bin/java
  [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java."
else
  java=$(command -v java) || fail 'Java is missing. Install JDK 17 or later, or set JAVA_HOME.'
fi

# The heap may take 35% of the machine or container; direct buffers may take as much again.
options='-XX:MaxRAMPercentage=35 -XX:MinRAMPercentage=35 -XX:+ExitOnOutOfMemoryError -XX:-UsePerfData'
# Netty and the compression libraries use native code and Unsafe, which newer JDKs warn about.
options="$options --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow"
# The JVM's own messages would otherwise go to standard output, among the data.
options="$options -XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=warning,cds*=off:stderr"

# rehearse JAR ARCHIVE: becomes a short run, which saves the classes that it loads, ready parsed.
rehearse() {
  exec "$java" $options -XX:TieredStopAtLevel=1 -XX:ArchiveClassesAtExit="$2" -cp "$1" dev.weir.cli.ClassArchiveTraining
}

# become_weir JAR ARCHIVE ARGUMENT...: an archive that is missing or empty is not used.
become_weir() {
  jar=$1 classes=$2
  shift 2
  [ -s "$classes" ] || classes=

  # Deep inlining gains a node or a client little, and compiling takes cores from it.
  inlining='-XX:MaxInlineLevel=6 -XX:FreqInlineSize=120 -XX:InlineSmallCode=1000'
  # Or the optimising compiler would spend a short run on code that only the start uses.
  patience='-XX:Tier4InvocationThreshold=20000 -XX:Tier4MinInvocationThreshold=5000'
  patience="$patience -XX:Tier4CompileThreshold=60000 -XX:Tier4BackEdgeThreshold=200000"
  case "${1:-} ${2:-}" in
    'serve '*) collector='-XX:+UseG1GC -XX:MaxGCPauseMillis=10' options="-Xms32m $options $inlining" ;;
    # A pipeline holds many records in flight, and keeping pauses short would cost it a third of its rate.
    # No pause goal: on a busy machine this collector would shrink the heap to meet one, and then collect all the time.
    'run '* | 'blobl '*) collector=-XX:+UseParallelGC options="-Xms32m $options $patience" ;;
    # These keep the JVM's initial heap, since this collector would not grow a small one, and collect it all the time.
    'topic produce' | 'topic consume') collector=-XX:+UseSerialGC options="$options $inlining $patience" ;;
    *) collector=-XX:+UseSerialGC options="-Xms32m $options -XX:TieredStopAtLevel=1" ;;
  esac
  # The JVM refuses to start with two collectors.
  case "${WEIR_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" in *-XX:+Use*GC*) collector= ;; esac

  set -f
  exec "$java" $options $collector ${classes:+"-XX:SharedArchiveFile=$classes"} ${WEIR_JAVA_OPTS:-} \
    -cp "$jar${WEIR_CLASSPATH:+:$WEIR_CLASSPATH}" dev.weir.cli.Main "$@"
}
