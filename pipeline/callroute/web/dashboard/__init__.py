"""The live page. `source` reads Kafka into the `board`, and `app` serves its `overview`."""
