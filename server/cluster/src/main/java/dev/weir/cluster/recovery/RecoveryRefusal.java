package dev.weir.cluster.recovery;

/** Why a recovery cannot be planned or carried out, for the operator. */
public final class RecoveryRefusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean mayPass;

    private RecoveryRefusal(String reason, boolean mayPass) {
        super(reason);
        this.mayPass = mayPass;
    }

    public static RecoveryRefusal of(String reason) {
        return new RecoveryRefusal(reason, false);
    }

    /** For what is likely to be different in a moment. */
    public static RecoveryRefusal forNow(String reason) {
        return new RecoveryRefusal(reason, true);
    }

    boolean mayPass() {
        return mayPass;
    }
}
