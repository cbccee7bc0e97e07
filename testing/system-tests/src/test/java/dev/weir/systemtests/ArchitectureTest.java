package dev.weir.systemtests;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.weir.channel.ChannelClient;
import dev.weir.channel.NodeConnections;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

/** The house rules, as a failing build. */
class ArchitectureTest {
    static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location ->
                    !location.contains("/dev/weir/harness/") && !location.contains("/dev/weir/systemtests/"))
            .importPackages("dev.weir");

    /** Matches calls and method references alike, by the start of the target's full name. */
    private static DescribedPredicate<JavaAccess<?>> isOneOf(String... targets) {
        return describe(
                "the target is one of " + List.of(targets),
                access -> Stream.of(targets).anyMatch(access.getTarget().getFullName()::startsWith));
    }

    @Test
    void modulesDependDownwardsOnly() {
        layeredArchitecture()
                .consideringOnlyDependenciesInAnyPackage("dev.weir..")
                .ensureAllClassesAreContainedInArchitecture()
                .layer("cli")
                .definedBy("dev.weir.cli..")
                .layer("embedded")
                .definedBy("dev.weir.embedded..")
                .layer("broker")
                .definedBy("dev.weir.broker..")
                .layer("cluster")
                .definedBy("dev.weir.cluster..")
                .layer("tier")
                .definedBy("dev.weir.tier..")
                .layer("console")
                .definedBy("dev.weir.console..")
                .layer("admin")
                .definedBy("dev.weir.admin..")
                .layer("channel")
                .definedBy("dev.weir.channel..")
                .layer("lag")
                .definedBy("dev.weir.lag..")
                .layer("consumer")
                .definedBy("dev.weir.consumer..")
                .layer("pem")
                .definedBy("dev.weir.pem..")
                .layer("oauth")
                .definedBy("dev.weir.oauth..")
                .layer("http")
                .definedBy("dev.weir.http..")
                .layer("schemas")
                .definedBy("dev.weir.schemas..")
                .layer("registry")
                .definedBy("dev.weir.registry..")
                .layer("log")
                .definedBy("dev.weir.log..")
                .layer("bloblang")
                .definedBy(resideInAPackage("dev.weir.bloblang..")
                        .and(resideOutsideOfPackages("dev.weir.bloblang.extras")))
                .layer("bloblang-extras")
                .definedBy("dev.weir.bloblang.extras")
                .layer("connectors")
                .definedBy("dev.weir.connectors..")
                .layer("pipeline")
                .definedBy("dev.weir.pipeline..")
                .layer("node-settings")
                .definedBy("dev.weir.nodesettings..")
                .layer("settings")
                .definedBy("dev.weir.settings..")
                .whereLayer("cli")
                .mayOnlyAccessLayers(
                        "embedded",
                        "schemas",
                        "console",
                        "admin",
                        "channel",
                        "connectors",
                        "pipeline",
                        "bloblang",
                        "broker",
                        "lag",
                        "consumer",
                        "oauth",
                        "http",
                        "node-settings",
                        "settings")
                .whereLayer("embedded")
                .mayOnlyAccessLayers(
                        "cluster",
                        "schemas",
                        "registry",
                        "tier",
                        "console",
                        "oauth",
                        "http",
                        "pipeline",
                        "broker",
                        "lag",
                        "log",
                        "node-settings",
                        "settings")
                .whereLayer("cluster")
                .mayOnlyAccessLayers("broker", "channel", "lag", "log", "node-settings", "settings")
                .whereLayer("registry")
                .mayOnlyAccessLayers("broker", "log", "schemas")
                .whereLayer("tier")
                .mayOnlyAccessLayers("log", "node-settings", "settings")
                .whereLayer("console")
                .mayOnlyAccessLayers("admin", "channel", "lag", "http")
                .whereLayer("admin")
                .mayOnlyAccessLayers("channel", "lag", "bloblang")
                .whereLayer("channel")
                .mayNotAccessAnyLayer()
                .whereLayer("pem")
                .mayNotAccessAnyLayer()
                .whereLayer("oauth")
                .mayNotAccessAnyLayer()
                .whereLayer("http")
                .mayNotAccessAnyLayer()
                .whereLayer("broker")
                .mayOnlyAccessLayers("pem", "channel", "lag", "log", "node-settings", "settings")
                .whereLayer("lag")
                .mayOnlyAccessLayers("channel", "consumer")
                .whereLayer("consumer")
                .mayNotAccessAnyLayer()
                .whereLayer("log")
                .mayOnlyAccessLayers("settings")
                .whereLayer("bloblang")
                .mayOnlyAccessLayers("settings")
                .whereLayer("bloblang-extras")
                .mayOnlyAccessLayers("bloblang", "schemas", "settings")
                .whereLayer("connectors")
                .mayOnlyAccessLayers("pipeline", "bloblang", "consumer", "oauth", "http", "schemas", "pem")
                .whereLayer("schemas")
                .mayNotAccessAnyLayer()
                .whereLayer("pipeline")
                .mayOnlyAccessLayers("bloblang", "settings")
                .whereLayer("node-settings")
                .mayOnlyAccessLayers("settings")
                .whereLayer("settings")
                .mayNotAccessAnyLayer()
                .check(PRODUCT);
    }

    @Test
    void bloblangIsUsedThroughItsApi() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.weir.bloblang..")
                .should()
                .dependOnClassesThat(resideInAPackage("dev.weir.bloblang.*..")
                        .and(resideOutsideOfPackages("dev.weir.bloblang.compression")))
                .because("only its root package stays compatible")
                .check(PRODUCT);
    }

    @Test
    void aNameIsUsedOnce() {
        assertThat(PRODUCT.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .as("a name in a stack trace should say which class it is")
                .doesNotHaveDuplicates();
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.weir.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noKindOfGroupDependsOnAnother() {
        slices().matching("dev.weir.broker.group.(*)..")
                .should()
                .notDependOnEachOther()
                .ignoreDependency(
                        DescribedPredicate.alwaysTrue(), resideInAnyPackage("..group.store", "..group.assign"))
                .because(
                        "what two kinds need belongs in dev.weir.broker.group, which the rule on cycles keeps from knowing them")
                .check(PRODUCT);
    }

    @Test
    void onlyEmbeddedWiresANode() {
        noClasses()
                .that()
                .resideInAPackage("dev.weir.cli..")
                .should()
                .dependOnClassesThat(
                        resideInAPackage("dev.weir.broker..").and(resideOutsideOfPackages("dev.weir.broker.audit")))
                .because("a node is started through dev.weir.embedded.Weir")
                .check(PRODUCT);
    }

    @Test
    void clientCommandsKnowNothingOfWeirsBroker() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..cli.client", "..cli.topic", "..cli.group", "..cli.produce", "..cli.consume", "..cli.access")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.weir.broker..", "dev.weir.embedded..")
                .because("they must work against any Kafka cluster")
                .check(PRODUCT);
    }

    @Test
    void theCommandAndTheConsoleAdministerOnlyThroughAdminAndLag() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.weir.cli..", "dev.weir.console..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Admin.class, ChannelClient.class, NodeConnections.class)
                .because("logic that exists twice drifts apart; put it in dev.weir.admin")
                .check(PRODUCT);
    }

    @Test
    void kafkasServerIsNeitherUsedNorShipped() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("..kafka..")
                        .and(resideOutsideOfPackages(
                                "org.apache.kafka.common..", "org.apache.kafka.clients..", "dev.weir..")))
                .because("Weir takes only the wire format and the clients from Kafka")
                .check(PRODUCT);
        assertThat(List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)))
                .map(entry -> Path.of(entry).getFileName().toString())
                .filteredOn(jar -> jar.startsWith("kafka") && !jar.startsWith("kafka-streams-"))
                .singleElement()
                .asString()
                .startsWith("kafka-clients-");
    }

    @Test
    void theLogKnowsNoNetwork() {
        noClasses()
                .that()
                .resideInAPackage("dev.weir.log..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.netty..", "java.net..", "javax.net..")
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("java\\.nio\\.channels\\..*(Socket|Datagram|Selector).*")
                .because("the network belongs to the broker")
                .check(PRODUCT);
    }

    @Test
    void onlyShardsAndWiringReadTheClock() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.weir.log..", "dev.weir.broker..", "dev.weir.cluster..")
                .and()
                .resideOutsideOfPackages("dev.weir.broker", "dev.weir.broker.shard")
                .should()
                .accessTargetWhere(isOneOf(
                        "java.lang.System.nanoTime(",
                        "java.lang.System.currentTimeMillis(",
                        "java.time.Instant.now(",
                        "java.time.LocalDateTime.now(",
                        "java.time.OffsetDateTime.now(",
                        "java.time.ZonedDateTime.now(",
                        "java.time.Clock.system",
                        "org.apache.kafka.common.utils.Time.SYSTEM"))
                .because("a simulation replays its seed only if it owns the clock; take the time from the Loop")
                .check(PRODUCT);
    }

    @Test
    void theClusterTakesItsTimersThreadsAndChanceFromItsWiring() {
        noClasses()
                .that()
                .resideInAPackage("dev.weir.cluster..")
                .and()
                // These are what the simulator replaces: the wiring, the sockets, and JRaft's threads with the copies
                // that block them.
                .haveNameNotMatching(".*\\.(ClusterNode|NettyTransport|SharedPools|PeerSegments)(\\$.*)?")
                .should()
                .accessTargetWhere(isOneOf(
                        "java.util.concurrent.CompletableFuture.orTimeout(",
                        "java.util.concurrent.CompletableFuture.completeOnTimeout(",
                        "java.util.concurrent.CompletableFuture.delayedExecutor(",
                        "java.util.concurrent.Executors.",
                        "java.util.concurrent.ScheduledThreadPoolExecutor.",
                        "java.util.concurrent.ForkJoinPool.",
                        "java.util.concurrent.ThreadLocalRandom.",
                        "java.util.concurrent.TimeUnit.sleep(",
                        "java.util.concurrent.locks.LockSupport.park",
                        "java.lang.Thread.<init>(",
                        "java.lang.Thread.sleep(",
                        "java.util.Random.<init>(",
                        "io.netty.channel."))
                .because(
                        "a seed replays a failover only if the simulator owns these; use the Loop, or PeerNetwork.unlessDoneWithin")
                .check(PRODUCT);
    }

    @Test
    void nothingInTheBrokerSleeps() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.weir.log..", "dev.weir.broker..")
                .should()
                .accessTargetWhere(isOneOf(
                        "java.lang.Thread.sleep(",
                        "java.util.concurrent.TimeUnit.sleep(",
                        "java.util.concurrent.locks.LockSupport.parkNanos("))
                .because("work follows data; schedule a task on the Loop")
                .check(PRODUCT);
    }
}
