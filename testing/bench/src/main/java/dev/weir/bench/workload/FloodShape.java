package dev.weir.bench.workload;

/** The traffic of a {@link FloodClient}. */
public record FloodShape(int partitions, int connections, int recordsPerBatch, int recordBytes, int batchesPerRequest) {
    public static final FloodShape LARGE = new FloodShape(12, 4, 250, 1000, 1);
    /** Batches of the Java client's default size. */
    public static final FloodShape DEFAULT = new FloodShape(100, 16, 16, 1000, 4);

    /** Such batches of small records, in which work for each record shows most. */
    public static final FloodShape SMALL = new FloodShape(100, 16, 150, 100, 4);

    public static final FloodShape WIDE = new FloodShape(2000, 16, 4, 250, 50);
    public static final FloodShape SINGLE = new FloodShape(100, 64, 1, 100, 1);
}
