"""The editors' side: stories, drafts and the desk."""
