package dev.weir.connectors.file;

/** Found as a service, so that this module does without Avro's library. */
public interface AvroScannerProvider {
    Scanner scanner(boolean rawJson, SizeLimit blockLimit);
}
