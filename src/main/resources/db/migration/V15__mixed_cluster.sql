-- The switch that an exemption was made for, and the short names, between blanks, of the hosts that
-- its pattern matched only by LSF's word.
ALTER TABLE exemption ADD COLUMN switch_name TEXT;
ALTER TABLE exemption ADD COLUMN members TEXT;
