package dev.weir.systemtests.kubernetes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import dev.weir.harness.RunningProgram;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Does a kubelet's work for one pod, with processes in place of containers. The command lines and variables are the pod's,
 * but for two things that a container would isolate: mount paths become directories, and 0.0.0.0 becomes a loopback address.
 */
final class LocalPod {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\((\\w+)\\)");

    private final Kubectl kubectl;
    private final JsonNode pod;
    private final Path directory;
    private final Path image;

    /** {@code image} is a directory that has the command {@code weir}. */
    LocalPod(Kubectl kubectl, JsonNode pod, Path parent, Path image) throws Exception {
        this.kubectl = kubectl;
        this.pod = pod;
        this.image = image;
        directory = parent.resolve(name());
        for (JsonNode volume : pod.at("/spec/volumes")) {
            fill(
                    volume,
                    Files.createDirectories(directory.resolve(volume.get("name").asText())));
        }
    }

    String name() {
        return pod.at("/metadata/name").asText();
    }

    String address() {
        return "127.0.0.1" + name().substring(name().lastIndexOf('-') + 1);
    }

    /** The line that the cluster's DNS would have for it. */
    String hostsLine() {
        return "%s %s.%s.%s.svc.cluster.local"
                .formatted(
                        address(),
                        pod.at("/spec/hostname").asText(),
                        pod.at("/spec/subdomain").asText(),
                        kubectl.namespace());
    }

    private void fill(JsonNode volume, Path root) throws Exception {
        if (volume.has("secret")) {
            for (var file :
                    kubectl.secret(volume.at("/secret/secretName").asText()).entrySet()) {
                Files.writeString(root.resolve(file.getKey()), file.getValue());
            }
        }
        for (JsonNode source : volume.at("/projected/sources")) {
            if (source.has("serviceAccountToken")) {
                String token = kubectl.with(
                                "create",
                                "token",
                                pod.at("/spec/serviceAccountName").asText())
                        .run()
                        .orThrow();
                Files.writeString(
                        root.resolve(source.at("/serviceAccountToken/path").asText()), token);
            }
            for (JsonNode item : source.at("/configMap/items")) {
                JsonNode data = kubectl.get(
                                "configmap", source.at("/configMap/name").asText())
                        .get("data");
                Files.writeString(
                        root.resolve(item.get("path").asText()),
                        data.get(item.get("key").asText()).asText());
            }
        }
    }

    /** Runs the init containers, and starts the main one. */
    RunningProgram start() throws Exception {
        for (JsonNode container : pod.at("/spec/initContainers")) {
            commandOf(container).run().orThrow();
        }
        return commandOf(main()).start(directory.resolve("log"));
    }

    /** As {@code kubectl exec} would run it. */
    Program exec(String... words) throws Exception {
        return within(main(), variablesOf(main()), Stream.of(words));
    }

    /** The status that the probe of this kind gets, or 0. As a kubelet does, it checks no certificate. */
    int probe(String kind) throws Exception {
        JsonNode get = main().at("/" + kind + "Probe/httpGet");
        int port = elementsOf(main().get("ports"))
                .filter(each -> each.get("name").equals(get.get("port")))
                .findFirst()
                .orElseThrow()
                .get("containerPort")
                .asInt();
        String url = "%s://%s:%d%s"
                .formatted(
                        get.get("scheme").asText(),
                        address(),
                        port,
                        get.get("path").asText());
        return Integer.parseInt(
                Program.of("curl", "-sk", "--noproxy", "*", "-m", "10", "-o", "/dev/null", "-w", "%{http_code}", url)
                        .run()
                        .out());
    }

    private JsonNode main() {
        return pod.at("/spec/containers/0");
    }

    private Program commandOf(JsonNode container) throws Exception {
        Map<String, String> variables = variablesOf(container);
        return within(
                container,
                variables,
                Stream.concat(elementsOf(container.path("command")), elementsOf(container.path("args")))
                        .map(word -> expand(word.asText(), variables)));
    }

    private Program within(JsonNode container, Map<String, String> variables, Stream<String> words) {
        Map<String, String> mounts = elementsOf(container.get("volumeMounts"))
                .collect(Collectors.toMap(
                        mount -> mount.get("mountPath").asText(),
                        mount -> directory.resolve(mount.get("name").asText()).toString()));
        Pattern mounted = Pattern.compile("(?<![\\w/])(" + String.join("|", mounts.keySet()) + ")(?=/)");
        UnaryOperator<String> localize = text -> mounted.matcher(text.replace("0.0.0.0", address()))
                .replaceAll(found -> Matcher.quoteReplacement(mounts.get(found.group())));
        Map<String, String> environment = new HashMap<>(variables);
        environment.replaceAll((name, value) -> localize.apply(value));
        environment.put("PATH", image + ":" + System.getenv("PATH"));
        // Through env, since Java would look for the command on this process's path.
        return new Program(Stream.concat(Stream.of("env"), words.map(localize)).toList(), environment);
    }

    private Map<String, String> variablesOf(JsonNode container) throws Exception {
        Map<String, String> variables = new HashMap<>(Map.of(
                "KUBERNETES_SERVICE_HOST",
                Ports.LOOPBACK,
                "KUBERNETES_SERVICE_PORT",
                "" + kubectl.cluster().port()));
        for (JsonNode variable : container.get("env")) {
            variables.put(
                    variable.get("name").asText(),
                    variable.has("valueFrom")
                            ? valueFrom(variable.get("valueFrom"), container)
                            : expand(variable.path("value").asText(), variables));
        }
        return variables;
    }

    private String valueFrom(JsonNode source, JsonNode container) throws Exception {
        if (source.has("secretKeyRef")) {
            return kubectl.secret(source.at("/secretKeyRef/name").asText())
                    .get(source.at("/secretKeyRef/key").asText());
        }
        if (source.has("resourceFieldRef")) {
            return fieldOf(
                    container.get("resources"),
                    source.at("/resourceFieldRef/resource").asText());
        }
        return fieldOf(pod, source.at("/fieldRef/fieldPath").asText());
    }

    /** The path is such as {@code metadata.labels['a.b']}. */
    private static String fieldOf(JsonNode root, String path) {
        JsonNode field = root;
        for (Matcher step = Pattern.compile("\\['(.*)']|(\\w+)").matcher(path); step.find(); ) {
            field = field.required(requireNonNullElse(step.group(1), step.group(2)));
        }
        return field.asText();
    }

    private static String expand(String text, Map<String, String> variables) {
        return REFERENCE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null ? "$" : variables.getOrDefault(found.group(1), found.group())));
    }

    private static Stream<JsonNode> elementsOf(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false);
    }
}
