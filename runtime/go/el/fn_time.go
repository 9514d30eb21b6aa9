package el

import "time"

func (s *settings) printTime(v value) string { return v.time().In(s.zone).Format(time.UnixDate) }
func (s *settings) toDate(v value) value     { return dateValue(toNumber(v).whole()) }
func toInstant(v value) value                { return instantValue(time.UnixMilli(toNumber(v).whole())) }
