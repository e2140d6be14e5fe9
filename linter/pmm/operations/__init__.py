"""Everything that can be asked of pmm, as functions that neither print nor exit."""
