package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Checkout;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** librdkafka's own suite. It runs the quick tests, or those that {@code -Dlibrdkafka} lists, or with {@code all} all. */
class LibrdkafkaInterop extends SharedBroker {
    /** Those that work on one broker. */
    private static final String ALL = """
            0001 0002 0003 0005 0007 0008 0011 0012 0013 0014 0015 0016 0017 0018 0019 0020 0021 0022 0026 0029 0030
            0031 0033 0034 0035 0036 0038 0039 0040 0041 0042 0044 0045 0048 0049 0050 0051 0052 0053 0054 0055 0056
            0057 0059 0060 0061 0063 0064 0065 0067 0068 0069 0070 0073 0075 0076 0077 0081 0082 0083 0084 0085 0086
            0088 0089 0090 0091 0093 0094 0098 0099 0102 0103 0109 0110 0112 0113 0114 0115 0118 0119 0122 0123 0125
            0127 0129 0130 0132 0137 0140 0170 0171 0172 0173 0174 0175 0176 0177 0178
            0180 0181 0184 0185""";

    private static final String QUICK = "0001 0011 0012 0017 0022 0030 0052 0054 0077 0085 0090 0099 0119 0129 0175";

    /** In the runner's quick mode these pass without doing anything, or leave out their main part. */
    private static final String IN_FULL = """
            0018 0019 0026 0045 0050 0053 0061 0082 0089 0098 0102 0110 0122 0132
            0170 0171 0172 0173 0174 0175 0176 0177 0178 0180 0181 0184 0185""";

    private static final int AT_ONCE = 6;

    private final ExecutorService runners = Executors.newFixedThreadPool(AT_ONCE);
    /** Bound and not listening, so it refuses every connection. */
    private final Socket downBroker = new Socket();

    private Path home;

    @Override
    BrokerProcess prepare(Path directory) {
        home = directory;
        // 0102 needs two members that start together to land in one generation, as Kafka's default delay has them.
        return WeirProcess.serve(
                WeirProcess.fromClassPath(),
                directory,
                "--set=default_topic_partitions=4",
                "--set=group_initial_rebalance_delay_ms=1000");
    }

    @AfterAll
    void stopRunners() throws IOException {
        runners.shutdownNow();
        downBroker.close();
    }

    @TestFactory
    List<DynamicTest> suite() throws Exception {
        Program runner = runner();
        String chosen = System.getProperty("librdkafka", QUICK);
        List<DynamicTest> tests = new ArrayList<>();
        for (String number : (chosen.equals("all") ? ALL : chosen).split("[\\s,]+", -1)) {
            // A failure aborts the runner, so each number gets its own.
            Program one = runner.withVariable("TESTS", number);
            Future<Program.Result> run = runners.submit(() -> (IN_FULL.contains(number) ? one : one.with("-Q")).run());
            tests.add(DynamicTest.dynamicTest(number, () -> assertPassed(number, run.get())));
        }
        return tests;
    }

    private static void assertPassed(String number, Program.Result result) throws IOException {
        String output = result.err() + result.out();
        Path log = Files.writeString(Provided.installed("librdkafka").resolve(number + ".log"), output);
        assertThat(result.exitCode()).as("exit code of %s; see %s", number, log).isZero();
        assertThat(output.lines().filter(line -> line.startsWith("|") && line.contains(" " + number + "_")))
                .as("summary of %s; see %s", number, log)
                .anyMatch(line -> line.contains("PASSED"));
    }

    private Program runner() throws Exception {
        Path tests = Provided.installed("librdkafka").resolve("tests");
        String tools = Checkout.classPathOf("kafka-tools");
        Program.of(Path.of(Checkout.java()).resolveSibling("javac").toString(), "-proc:none", "-cp", tools)
                .with(tests + "/java/TransactionProducerCli.java", tests + "/java/IncrementalRebalanceCli.java")
                .run()
                .orThrow();
        String java = "'%s' -XX:TieredStopAtLevel=1 -cp '%s':\"$CLASSPATH\"".formatted(Checkout.java(), tools);
        script("kafka-run-class.sh", java);
        script("kafka-acls.sh", java + " org.apache.kafka.tools.AclCommand");
        script("kafka-topics.sh", java + " org.apache.kafka.tools.TopicCommand");
        Path config = Files.writeString(
                home.resolve("test.conf"),
                "metadata.broker.list=" + broker.bootstrapServers() + "\ntest.timeout.multiplier=3\n");
        downBroker.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        return Program.of("sh", "-c", "cd \"$0\" && exec ./test-runner -L -p1 \"$@\"", tests.toString())
                .withVariable("RDKAFKA_TEST_CONF", config.toString())
                .withVariable("TEST_KAFKA_VERSION", "4.4.0")
                .withVariable("KAFKA_PATH", home.toString())
                .withVariable("BROKERS", broker.bootstrapServers())
                .withVariable("DOWN_BROKER", Ports.LOOPBACK + ":" + downBroker.getLocalPort())
                .withVariable("LD_LIBRARY_PATH", "../src:../src-cpp");
    }

    private void script(String name, String command) throws IOException {
        Path file = Files.createDirectories(home.resolve("bin")).resolve(name);
        Files.writeString(file, "#!/bin/sh\nexec " + command + " \"$@\"\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }
}
