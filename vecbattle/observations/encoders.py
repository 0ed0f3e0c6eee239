"""Each form's encoder for the active variant's shape, so that no variant compiles another shape's."""

from vecbattle.dex.variants import SHAPE
from vecbattle.jit import per_variant
from vecbattle.observations import full, ids, vector
from vecbattle.observations.wide.full import encode_wide_full
from vecbattle.observations.wide.ids import encode_wide_ids
from vecbattle.observations.wide.vector import encode_wide_vector

encode_vector = per_variant("encode_vector", lambda: encode_wide_vector if SHAPE.is_wide else vector.encode_vector)
encode_ids = per_variant("encode_ids", lambda: encode_wide_ids if SHAPE.is_wide else ids.encode_ids)
encode_full = per_variant("encode_full", lambda: encode_wide_full if SHAPE.is_wide else full.encode_full)
