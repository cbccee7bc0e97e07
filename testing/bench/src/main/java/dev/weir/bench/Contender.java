package dev.weir.bench;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.Brokers;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A column of the results: its name, whose product it measures, and the brokers that it needs. */
record Contender(String name, Product product, Setup setup) {
    static final Map<String, String> WEIR_VARIABLES = System.getenv().entrySet().stream()
            .filter(variable -> variable.getKey().startsWith("WEIR_"))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    enum Product {
        WEIR,
        KAFKA
    }

    interface Setup {
        /** Brokers with no data, not yet started. */
        Brokers prepare(Path directory) throws IOException, InterruptedException;
    }

    static Contender kafka(String... properties) {
        return new Contender("Apache Kafka", Product.KAFKA, directory -> ApacheKafka.prepare(directory, properties));
    }

    static Program launcher(String javaOptions) {
        return new Program(WeirProcess.launcher().command(), WEIR_VARIABLES)
                .withVariable("WEIR_JAVA_OPTS", WEIR_VARIABLES.getOrDefault("WEIR_JAVA_OPTS", "") + " " + javaOptions);
    }

    static Contender weir(String name, String javaOptions, String... settings) {
        Program launcher = launcher(javaOptions);
        String[] options =
                Stream.of(settings).map(setting -> "--set=" + setting).toArray(String[]::new);
        return new Contender(name, Product.WEIR, directory -> WeirProcess.serve(launcher, directory, options));
    }
}
