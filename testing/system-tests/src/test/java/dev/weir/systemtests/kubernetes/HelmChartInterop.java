package dev.weir.systemtests.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.harness.Checkout;
import dev.weir.harness.ControlPlane;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import dev.weir.systemtests.Topics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The chart under Helm, and installed in a real control plane, whose pods are then run as local processes. */
class HelmChartInterop {
    private static final String CHART =
            Checkout.root().resolve("packaging/helm/weir").toString();
    private static final String IMAGE = "--set=image.repository=weir";
    private static final String SERVICE = "weir.streams.svc.cluster.local";
    private static final String TRUSTED = "/etc/weir/tls/ca.crt";

    /** Admission refuses a pod there unless it meets Kubernetes' strictest standard. */
    private static final String NAMESPACE = """
            {apiVersion: v1, kind: Namespace, metadata: {name: streams, labels: {pod-security.kubernetes.io/enforce: restricted}}}
            """;

    /** The operator's own definition is not packaged, so this one takes any fields. */
    private static final String SERVICE_MONITORS = """
            ---
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: servicemonitors.monitoring.coreos.com}
            spec:
              group: monitoring.coreos.com
              scope: Namespaced
              names: {kind: ServiceMonitor, plural: servicemonitors}
              versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
            """;

    private static final String MACHINE_AND_DISK = """
            ---
            apiVersion: v1
            kind: Node
            metadata: {name: %1$s, labels: {kubernetes.io/hostname: %1$s, topology.kubernetes.io/zone: zone-%2$s}}
            status: {capacity: {cpu: 8, memory: 32Gi, pods: 10}}
            ---
            apiVersion: v1
            kind: PersistentVolume
            metadata: {name: %1$s}
            spec: {capacity: {storage: 20Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /unused}}
            """;

    @TempDir
    Path directory;

    private final int kafkaPort = Ports.free();
    private final int httpPort = Ports.free();
    private final Deque<RunningProgram> nodes = new ArrayDeque<>();
    private ControlPlane cluster;
    private Kubectl kubectl;

    @BeforeEach
    void prepare() {
        cluster = new ControlPlane(directory);
        kubectl = new Kubectl(cluster, "streams");
    }

    @AfterEach
    void stop() {
        nodes.forEach(RunningProgram::close);
        cluster.close();
    }

    private Program helm(String... arguments) {
        return cluster.tool("helm").with("--namespace=streams").with(arguments);
    }

    @Test
    void theChartLintsAndSecretsOfOnesOwnReplaceItsOwn() throws Exception {
        String own = "--set=secrets.user=u,secrets.tls=t,secrets.peerTls=p,rack.enabled=false,oneNodePerMachine=false,"
                + "settings.plaintext_listeners=http,serviceMonitor.enabled=true,serviceMonitor.userSecret=m";

        helm("lint", "--strict", CHART, IMAGE).run().orThrow();
        helm("lint", "--strict", CHART, IMAGE, own).run().orThrow();

        assertThat(helm("template", "weir", CHART, IMAGE, own).run().orThrow())
                .contains("secretName: \"t\"", "secretName: \"p\"", "{name: \"u\", key: password}", "scheme: HTTP}")
                .doesNotContain("kind: Secret", "ClusterRole", "initContainers", "rack.yaml", "HTTPS", "tlsConfig");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "image.repository= | image.repository",
                "replica=5 | replica",
                "settings.enable_sasl=false | set by the chart",
                "settings.rack=a | into one rack",
                "secrets.tls=both,secrets.peerTls=both | must differ",
                "settings.tls_client_ca_file=/ca.crt | Probes show no client certificate",
                "serviceMonitor.enabled=true | serviceMonitor.userSecret"
            })
    void valuesThatWouldDoHarmAreRefused(String values, String complaint) throws Exception {
        Program.Result result =
                helm("template", "weir", CHART, IMAGE, "--set=" + values).run();

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).contains(complaint);
    }

    @Test
    void theInstalledPodsFormASecuredClusterAcrossZones() throws Exception {
        install();
        List<LocalPod> pods = runPods();
        String login = " --timeout 60 -b %s:%d --tls-ca %s".formatted(SERVICE, kafkaPort, TRUSTED);
        LocalPod first = pods.get(0);

        assertThat(first.exec(("weir cluster status --wait-healthy --max-wait 90" + login).split(" "))
                        .run()
                        .orThrow())
                .contains("zone-a", "zone-b", "zone-c");
        first.exec(("weir topic create t -p 3" + login).split(" ")).run().orThrow();
        first.exec(("weir topic produce t" + login).split(" ")).run("a\nb\nc\n").orThrow();
        assertThat(pods.get(2)
                        .exec(("weir topic consume t --count 3" + login).split(" "))
                        .run()
                        .orThrow()
                        .lines())
                .containsExactlyInAnyOrder("a", "b", "c");
        assertThat(first.exec("printenv", "WEIR_LOG_RETENTION_MS", "WEIR_SUPERUSERS")
                        .run()
                        .orThrow())
                .isEqualTo("2592000000\n$(POD_NAME);a$$b\n");

        scrapeAsTheServiceMonitorSays(pods.get(1));
        onlyOnePodMayBeEvicted(pods);
        anUpgradeKeepsTheSecretsAndTheNodes();
        assertThat(nodes.pop().stop()).isZero();
    }

    private void install() throws Exception {
        cluster.start();
        kubectl.create(NAMESPACE
                + SERVICE_MONITORS
                + Stream.of("a1", "a2", "a3", "a4", "b1", "c1")
                        .map(machine -> MACHINE_AND_DISK.formatted(machine, machine.substring(0, 1)))
                        .collect(Collectors.joining()));
        kubectl.with("wait", "--for=condition=Established", "crd", "--all")
                .run()
                .orThrow();
        Path values =
                Files.writeString(directory.resolve("values.yaml"), """
                ports: {kafka: %d, http: %d, peer: %d}
                serviceMonitor: {enabled: true, userSecret: weir-user}
                settings: {log_retention_ms: 2592000000, superusers: $(POD_NAME);a$$b}
                """.formatted(kafkaPort, httpPort, Ports.free()));
        helm("install", "weir", CHART, IMAGE, "--values=" + values).run().orThrow();
    }

    private List<LocalPod> runPods() throws Exception {
        await().atMost(Topics.PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(kubectl.get("pods").findValues("nodeName"))
                        .as(kubectl.with("get", "events").run().out())
                        .hasSize(3));
        Path image = Files.createDirectory(directory.resolve("image"));
        Path hosts = directory.resolve("hosts");
        List<String> java = new ArrayList<>(WeirProcess.fromClassPath().command());
        java.add(1, "-Djdk.net.hosts.file=" + hosts);
        Files.setPosixFilePermissions(
                Files.writeString(image.resolve("weir"), "#!/bin/sh\nexec '" + String.join("' '", java) + "' \"$@\"\n"),
                PosixFilePermissions.fromString("rwx------"));
        List<LocalPod> pods = new ArrayList<>();
        for (JsonNode pod : kubectl.get("pods").get("items")) {
            pods.add(new LocalPod(kubectl, pod, directory, image));
        }
        Files.write(
                hosts,
                Stream.concat(
                                Stream.of(pods.get(0).address() + " " + SERVICE),
                                pods.stream().map(LocalPod::hostsLine))
                        .toList());

        nodes.push(pods.get(0).start());
        awaitProbe(pods.get(0), "startup");
        assertThat(pods.get(0).probe("liveness")).isEqualTo(200);
        assertThat(pods.get(0).probe("readiness")).as("alone").isEqualTo(503);
        nodes.push(pods.get(1).start());
        nodes.push(pods.get(2).start());
        pods.forEach(pod -> awaitProbe(pod, "readiness"));
        return pods;
    }

    private void awaitProbe(LocalPod pod, String kind) {
        await().atMost(Topics.PATIENCE)
                .pollInterval(Duration.ofMillis(300))
                .untilAsserted(() -> assertThat(pod.probe(kind))
                        .as(Files.readString(directory.resolve(pod.name() + "/log")))
                        .isEqualTo(200));
    }

    private void scrapeAsTheServiceMonitorSays(LocalPod pod) throws Exception {
        JsonNode monitor = kubectl.get("servicemonitor", "weir").get("spec");
        JsonNode endpoint = monitor.at("/endpoints/0");
        String selector = monitor.at("/selector/matchLabels").properties().stream()
                .map(label -> label.getKey() + "=" + label.getValue().asText())
                .collect(Collectors.joining(","));
        JsonNode services = kubectl.get("services", "--selector=" + selector).get("items");
        assertThat(services).singleElement().satisfies(service -> {
            assertThat(service.at("/spec/publishNotReadyAddresses").asBoolean()).isTrue();
            assertThat(service.at("/spec/ports").findValues("name")).contains(endpoint.get("port"));
        });
        String server = endpoint.at("/tlsConfig/serverName").asText() + ":" + httpPort;
        Path authority =
                Files.writeString(directory.resolve("scrape-ca.crt"), secretAt(endpoint.at("/tlsConfig/ca/secret")));
        Program curl = Program.of(
                        "curl",
                        "-sS",
                        "--noproxy",
                        "*",
                        "-m",
                        "60",
                        "-w",
                        "%{http_code}",
                        "--cacert",
                        authority.toString())
                .with("--resolve", server + ":" + pod.address());
        String origin = endpoint.get("scheme").asText() + "://" + server;
        String user = secretAt(endpoint.at("/basicAuth/username")) + ":" + secretAt(endpoint.at("/basicAuth/password"));

        assertThat(curl.with("-u", user, origin + endpoint.get("path").asText())
                        .run()
                        .orThrow())
                .contains("weir_")
                .endsWith("200");
        assertThat(curl.with(origin + endpoint.get("path").asText()).run().orThrow())
                .endsWith("401");
        assertThat(curl.with("-u", user, origin + "/api/records?topic=t").run().orThrow())
                .as("the console trusts every node")
                .endsWith("200");
    }

    private String secretAt(JsonNode reference) throws Exception {
        return kubectl.secret(reference.get("name").asText())
                .get(reference.get("key").asText());
    }

    private void onlyOnePodMayBeEvicted(List<LocalPod> pods) throws Exception {
        for (LocalPod pod : pods) {
            kubectl.with("patch", "pod", pod.name(), "--subresource=status", "--patch")
                    .with("""
                            {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}""")
                    .run()
                    .orThrow();
        }
        kubectl.with("wait", "pdb/weir", "--timeout=60s", "--for=jsonpath={.status.currentHealthy}=3")
                .run()
                .orThrow();

        evict("weir-1").orThrow();

        assertThat(evict("weir-2").err()).contains("disruption budget");
    }

    private Program.Result evict(String pod) throws Exception {
        return kubectl.with("create", "--raw=/api/v1/namespaces/streams/pods/" + pod + "/eviction", "-f", "-")
                .run("{\"apiVersion\": \"policy/v1\", \"kind\": \"Eviction\", \"metadata\": {\"name\": \"%s\"}}"
                        .formatted(pod));
    }

    private void anUpgradeKeepsTheSecretsAndTheNodes() throws Exception {
        Callable<List<JsonNode>> secrets = () ->
                kubectl.get("secrets", "weir-user", "weir-tls", "weir-peer-tls").findValues("data");
        List<JsonNode> before = secrets.call();
        Program upgrade = helm("upgrade", "weir", CHART, "--reuse-values");

        assertThat(upgrade.with("--set=replicas=2").run().err()).contains("weir cluster remove");
        upgrade.with("--set=replicas=2,removedDownTo=2").run().orThrow();
        assertThat(upgrade.with("--set=replicas=1").run().err())
                .as("the confirmation is spent")
                .contains("weir cluster remove");
        helm("uninstall", "weir").run().orThrow();
        helm("install", "weir", CHART, IMAGE).run().orThrow();

        assertThat(secrets.call()).hasSize(3).isEqualTo(before);
    }
}
