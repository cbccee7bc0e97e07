package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;

/**
 * etcd and Kubernetes' API server on loopback, with its scheduler and the controllers that a StatefulSet needs, as
 * {@code scripts/install/kubernetes} installs them. There is no kubelet, so pods are placed and never run.
 */
public final class ControlPlane implements AutoCloseable {
    private static final String KUBECONFIG = """
            apiVersion: v1
            kind: Config
            current-context: test
            contexts: [{name: test, context: {cluster: test, user: test}}]
            clusters: [{name: test, cluster: {server: 'https://127.0.0.1:%d', certificate-authority: '%s'}}]
            users: [{name: test, user: {token: %s}}]
            """;

    private final Deque<RunningProgram> programs = new ArrayDeque<>();
    private final Path directory;
    private final int port = Ports.free();

    public ControlPlane(Path directory) {
        this.directory = directory;
    }

    public int port() {
        return port;
    }

    /** One of the installed programs, such as {@code helm}. It knows no cluster but this one, and writes only into the directory. */
    public Program tool(String name) {
        Program tool = Program.of(
                Checkout.installed("kubernetes").resolve("bin/" + name).toString());
        for (String home : List.of("HOME", "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME")) {
            tool = tool.withVariable(home, directory.toString());
        }
        return tool.withVariable("KUBECONFIG", kubeconfig().toString());
    }

    private Path kubeconfig() {
        return directory.resolve("kubeconfig");
    }

    public void start() throws IOException, InterruptedException {
        int etcdPort = Ports.free();
        String etcd = "http://" + Ports.LOOPBACK + ":" + etcdPort;
        String etcdPeer = "http://" + Ports.LOOPBACK + ":" + Ports.free();
        RunningProgram store = run(
                "etcd",
                "--data-dir=" + directory.resolve("etcd"),
                "--unsafe-no-fsync",
                "--listen-client-urls=" + etcd,
                "--advertise-client-urls=" + etcd,
                "--listen-peer-urls=" + etcdPeer,
                "--initial-advertise-peer-urls=" + etcdPeer,
                "--initial-cluster=default=" + etcdPeer);
        TlsIdentity identity = TlsIdentity.create(directory, "kubernetes");
        String token = UUID.randomUUID().toString();
        Path tokens = Files.writeString(directory.resolve("tokens.csv"), token + ",test,test,system:masters\n");
        Files.writeString(kubeconfig(), KUBECONFIG.formatted(port, identity.certificate(), token));
        store.awaitPort(etcdPort);

        RunningProgram api = run(
                        "kube-apiserver",
                        "--etcd-servers=" + etcd,
                        "--bind-address=" + Ports.LOOPBACK,
                        "--secure-port=" + port,
                        "--advertise-address=" + Ports.LOOPBACK,
                        "--endpoint-reconciler-type=none",
                        "--service-cluster-ip-range=10.96.0.0/24",
                        "--tls-cert-file=" + identity.certificate(),
                        "--tls-private-key-file=" + identity.key(),
                        "--service-account-issuer=https://" + Ports.LOOPBACK + ":" + port,
                        "--service-account-key-file=" + identity.certificate(),
                        "--service-account-signing-key-file=" + identity.key(),
                        "--token-auth-file=" + tokens,
                        "--authorization-mode=RBAC",
                        // Only a kubelet would take the taint away that this puts on a new machine.
                        "--disable-admission-plugins=TaintNodesByCondition")
                .awaitPort(port);
        long deadlineNanos = System.nanoTime() + RunningProgram.PATIENCE.toNanos();
        while (tool("kubectl").with("get", "--raw=/readyz").run().exitCode() != 0) {
            if (!api.isAlive() || System.nanoTime() - deadlineNanos > 0) {
                throw new IllegalStateException("The API server did not become ready:\n" + api.log());
            }
            Thread.sleep(300);
        }
        run(
                "kube-controller-manager",
                "--kubeconfig=" + kubeconfig(),
                "--secure-port=0",
                "--leader-elect=false",
                "--root-ca-file=" + identity.certificate(),
                "--flex-volume-plugin-dir=" + directory.resolve("plugins"),
                "--pvclaimbinder-sync-period=1s",
                "--controllers=statefulset,disruption,persistentvolume-binder,root-ca-cert-publisher");
        run("kube-scheduler", "--kubeconfig=" + kubeconfig(), "--secure-port=0", "--leader-elect=false");
    }

    private RunningProgram run(String name, String... arguments) throws IOException, InterruptedException {
        programs.push(tool(name).with(arguments).start(directory.resolve(name + ".log")));
        return programs.element();
    }

    @Override
    public void close() {
        programs.forEach(RunningProgram::close);
    }
}
